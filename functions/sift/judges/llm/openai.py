"""The LLM judge on any OpenAI-compatible chat endpoint."""

import re
from typing import Any
from urllib.parse import quote, unquote, unquote_plus

from sift.errors import Fault
from sift.judges.llm.backend import (
    DEFAULT_OPENAI_MODEL,
    Completion,
    Form,
    LlmOptions,
    OutputMode,
    Question,
    TokenField,
    count_tokens,
)
from sift.text.plain import one_line
from sift.transport.deadline import Deadline
from sift.transport.http import Http, HttpResponse

_REASONING = ("reasoning_content", "reasoning", "reasoning_details", "thinking")
# The finish_reason of a reply that hit the token limit. Gateways pass on each provider's own.
_CUT_OFF = ("length", "max_tokens", "max_output_tokens")


class OpenAiCompatible:
    provider = "openai"

    def __init__(
        self, http: Http, base_url: str, options: LlmOptions, token_field: TokenField | None
    ) -> None:
        self._http = http
        base, _, self._query = base_url.partition("#")[0].partition("?")
        endpoint = base.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._url = f"{endpoint}?{self._query}" if self._query else endpoint
        self._is_azure = "api-version=" in self._query
        self.model = model = options.model or DEFAULT_OPENAI_MODEL
        # OpenAI's reasoning models refuse max_tokens, and Ollama ignores its successor.
        reasons = "api.openai.com" in endpoint or re.match(r"gpt-[5-9]|o\d", model)
        limit = token_field or ("max_completion_tokens" if reasons else "max_tokens")
        extra = options.extra
        if extra is None and model == DEFAULT_OPENAI_MODEL:
            extra = {"reasoning_effort": "none"}
        # Nothing optional is sent unasked, temperature included: some server refuses each field.
        self._options = {"model": model, limit: options.max_tokens, **(extra or {})}
        self._mode: OutputMode = options.output or "schema"

    def complete(self, question: Question, key: str, deadline: Deadline) -> Completion:
        system, user, form = question
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        headers = {"Authorization": f"Bearer {key}"} | ({"api-key": key} if self._is_azure else {})
        headers = headers if key else {}
        body = {**_asking_for(self._mode, form), **self._options, "messages": messages}
        reply = self._http.fetch("POST", self._url, deadline, headers=headers, json=body)
        if reply.status != 200:
            raise _refusal(reply, self._detail(reply, key))
        document = reply.json()
        if document.get("error"):
            raise Fault("provider error", detail=self._detail(reply, key))
        usage = document.get("usage")
        tokens = count_tokens(usage, "prompt_tokens"), count_tokens(usage, "completion_tokens")
        try:
            return _completion(document["choices"][0], *tokens)
        except (LookupError, TypeError, AttributeError):
            return Completion(None, *tokens, refused=False)

    def _detail(self, reply: HttpResponse, key: str) -> str:
        """The error's text, without the key or the URL's query values, which may be secrets."""
        values = [pair.split("=", 1)[-1] for pair in self._query.split("&")]
        forms = {form for v in values for form in (v, unquote(v), unquote_plus(v), quote(v, ""))}
        text = reply.body.decode(errors="replace").replace("\\/", "/")
        text = text.replace(key, "[key]") if key else text
        if hidden := sorted(filter(None, forms), key=len, reverse=True):
            text = re.sub("|".join(map(re.escape, hidden)), "[hidden]", text)
        return one_line(text[:2000], 300)


def _completion(choice: Any, input_tokens: int, output_tokens: int) -> Completion:
    message, finish = choice.get("message") or {}, str(choice.get("finish_reason")).lower()
    parts, calls = _parts(message.get("content")), message.get("tool_calls")
    said = [part for part in parts if not _is_a_thought(part)]
    thoughts = [*map(message.get, _REASONING), [part for part in parts if _is_a_thought(part)]]
    refusal = message.get("refusal") or any(part.get("refusal") for part in parts)
    return Completion(
        calls[0]["function"].get("arguments") if calls else _text(said),
        input_tokens,
        output_tokens,
        refused=bool(refusal) or finish == "content_filter",
        cut_off=finish in _CUT_OFF,
        reasoning=next(filter(None, map(_text, thoughts)), ""),
    )


def _parts(content: Any) -> list[dict[str, Any]]:
    """Content is text, one part, or a list of either."""
    parts = content if isinstance(content, list) else [content]
    return [part if isinstance(part, dict) else {"text": part} for part in parts]


def _is_a_thought(part: dict[str, Any]) -> bool:
    return bool(part.get("thought")) or str(part.get("type")).startswith(("think", "reason"))


def _text(content: Any) -> str:
    """The text of the content's parts, and of the parts nested in a thinking part."""
    inner = (part.get("text") or part.get("thinking") for part in _parts(content))
    texts = (part.get("text") for value in inner for part in _parts(value))
    return "".join(text for text in texts if isinstance(text, str))


def _refusal(reply: HttpResponse, detail: str) -> Fault:
    if b"insufficient_quota" in reply.body:
        return Fault("quota spent", misconfigured=True)
    # A 401 quotes part of the key.
    fault = reply.fault("check SIFT_LLM_API_KEY" if reply.status == 401 else detail)
    if fault.retry_after and (milliseconds := reply.seconds("retry-after-ms")) is not None:
        fault.retry_after = milliseconds / 1000
    return fault


def _asking_for(mode: OutputMode, form: Form) -> dict[str, Any]:
    if mode == "tool":
        tool = {"type": "function", "function": {"name": form.name, "parameters": form.schema}}
        choice = {"type": "function", "function": {"name": form.name}}
        return {"tools": [tool], "tool_choice": choice}
    schema = {"name": form.name, "strict": True, "schema": form.schema}
    return (
        {"response_format": {"type": "json_schema", "json_schema": schema}}
        if mode == "schema"
        else {}
    )
