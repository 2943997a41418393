"""The LLM judge on any OpenAI-compatible chat endpoint."""

import re
from typing import Any

from sift.errors import Fault
from sift.judges.llm.options import DEFAULT_OPENAI_MODEL, LlmOptions, TokenField
from sift.judges.llm.prompt import SCHEMA, SCHEMA_NAME, Completion, count_tokens
from sift.parsing.text import one_line
from sift.transport.deadline import Deadline
from sift.transport.http import Http, Reply

_OUTPUT_MODES: dict[str, dict[str, Any]] = {
    "schema": {
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": SCHEMA_NAME, "strict": True, "schema": SCHEMA},
        }
    },
    "tool": {
        "tools": [{"type": "function", "function": {"name": SCHEMA_NAME, "parameters": SCHEMA}}],
        "tool_choice": {"type": "function", "function": {"name": SCHEMA_NAME}},
    },
    "prompt": {},
}


class OpenAiCompatible:
    provider = "openai"

    def __init__(
        self, http: Http, base_url: str, options: LlmOptions, token_field: TokenField | None
    ) -> None:
        self._http = http
        self._url = f"{base_url}/chat/completions"
        self.model = model = options.model or DEFAULT_OPENAI_MODEL
        # OpenAI's reasoning models refuse max_tokens, and Ollama ignores its successor.
        reasons = "api.openai.com" in self._url or re.match(r"gpt-[5-9]|o\d", model)
        limit = token_field or ("max_completion_tokens" if reasons else "max_tokens")
        extra = options.extra
        if extra is None and model == DEFAULT_OPENAI_MODEL:
            extra = {"reasoning_effort": "none"}
        # Nothing optional is sent unasked, temperature included: some server refuses each field.
        self._options = {
            "model": model,
            limit: options.max_tokens,
            **_OUTPUT_MODES[options.output or "schema"],
            **(extra or {}),
        }

    def complete(self, system: str, user: str, key: str, deadline: Deadline) -> Completion:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        reply = self._http.fetch(
            "POST",
            self._url,
            deadline,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            json={**self._options, "messages": messages},
        )
        if reply.status != 200:
            raise _refusal(reply, key)
        document = reply.json()
        if document.get("error"):
            raise Fault("provider error", detail=_detail(reply, key))
        usage = document.get("usage")
        answer, refused = _answer(document)
        return Completion(
            answer,
            count_tokens(usage, "prompt_tokens"),
            count_tokens(usage, "completion_tokens"),
            refused,
        )


def _answer(document: dict[str, Any]) -> tuple[object, bool]:
    """The answer, and whether it was refused."""
    try:
        choice = document["choices"][0]
        message, finish = choice.get("message") or {}, choice.get("finish_reason")
        refused = bool(message.get("refusal")) or finish == "content_filter"
        if refused or finish == "length":
            return None, refused
        calls = message.get("tool_calls")
        return calls[0]["function"]["arguments"] if calls else message["content"], False
    except (LookupError, TypeError, AttributeError):
        return None, False


def _refusal(reply: Reply, key: str) -> Fault:
    if b"insufficient_quota" in reply.body:
        return Fault("quota spent", misconfigured=True)
    # A 401 quotes part of the key.
    fault = reply.fault("check SIFT_LLM_API_KEY" if reply.status == 401 else _detail(reply, key))
    if fault.retry_after and (milliseconds := reply.seconds("retry-after-ms")) is not None:
        fault.retry_after = milliseconds / 1000
    return fault


def _detail(reply: Reply, key: str) -> str:
    text = reply.body[:2000].decode(errors="replace")
    return one_line(text.replace(key, "[key]") if key else text, 300)
