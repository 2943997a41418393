"""The LLM judge on Bedrock Converse."""

import json
from typing import Any

from sift.judges.llm.backend import (
    DEFAULT_BEDROCK_MODEL,
    Completion,
    Form,
    LlmOptions,
    OutputMode,
    Question,
    count_tokens,
)
from sift.transport.aws import AwsService
from sift.transport.deadline import Deadline

_INPUT_COUNTS = ("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens")
_NO_FORCED_TOOL = ("claude-sonnet-5-5", "claude-opus-5-5", "claude-fable-5-1", "claude-fable-5-2")
# These models spend the reply's tokens on thinking by default. Each has its own "off" value.
_THINKING_OFF = {"claude-haiku-5-5": "disabled", "claude-sonnet-5-5": "between_tools"}


def _asking_for(mode: OutputMode, form: Form) -> dict[str, Any]:
    if mode == "tool":
        about = {"name": form.name, "description": form.description}
        tools = [{"toolSpec": {**about, "inputSchema": {"json": form.schema}}}]
        return {"toolConfig": {"tools": tools, "toolChoice": {"tool": {"name": form.name}}}}
    structure = {"jsonSchema": {"name": form.name, "schema": json.dumps(form.schema)}}
    text_format = {"type": "json_schema", "structure": structure}
    return {"outputConfig": {"textFormat": text_format}} if mode == "schema" else {}


class Bedrock:
    provider = "bedrock"

    def __init__(self, runtime: AwsService, options: LlmOptions) -> None:
        self._runtime = runtime
        self.model = model = options.model or DEFAULT_BEDROCK_MODEL
        caches = "anthropic.claude" in model or "amazon.nova" in model
        self._cache_point = [{"cachePoint": {"type": "default"}}] if caches else []
        # A forced tool is the default, because Bedrock can take minutes to compile a schema.
        refuses_tool = any(name in model for name in _NO_FORCED_TOOL)
        self._mode: OutputMode = options.output or ("prompt" if refuses_tool else "tool")
        extra = _without_thinking(model) if options.extra is None else options.extra
        # No temperature: current Claude models refuse it.
        self._options = {
            "inferenceConfig": {"maxTokens": options.max_tokens},
            **({"additionalModelRequestFields": extra} if extra else {}),
        }

    def complete(self, question: Question, key: str, deadline: Deadline) -> Completion:
        reply = self._runtime.call(
            "converse",
            modelId=self.model,
            system=[{"text": question.system}, *self._cache_point],
            messages=[{"role": "user", "content": [{"text": question.user}]}],
            **_asking_for(self._mode, question.form),
            **self._options,
        )
        usage = reply.get("usage")
        return Completion(
            _answer(reply),
            count_tokens(usage, *_INPUT_COUNTS),
            count_tokens(usage, "outputTokens"),
            refused=reply.get("stopReason") in ("content_filtered", "guardrail_intervened"),
            cut_off=reply.get("stopReason") == "max_tokens",
            reasoning=_reasoning(reply),
        )


def _without_thinking(model: str) -> dict[str, Any]:
    off = next((word for name, word in _THINKING_OFF.items() if name in model), None)
    return {"thinking": {"type": off}} if off else {}


def _blocks(reply: dict[str, Any]) -> list[dict[str, Any]]:
    if reply.get("stopReason") not in ("tool_use", "end_turn"):
        return []
    return list(filter(None, reply.get("output", {}).get("message", {}).get("content", [])))


def _answer(reply: dict[str, Any]) -> object:
    for block in _blocks(reply):
        if "toolUse" in block:
            return block["toolUse"].get("input")
    return "".join(str(block.get("text", "")) for block in _blocks(reply))


def _reasoning(reply: dict[str, Any]) -> str:
    thoughts = (block.get("reasoningContent", {}) for block in _blocks(reply))
    return "".join(str(thought.get("reasoningText", {}).get("text", "")) for thought in thoughts)
