"""The settings that every LLM backend takes."""

from typing import Any, Literal, NamedTuple

DEFAULT_BEDROCK_MODEL = "global.anthropic.claude-haiku-5-5"
DEFAULT_OPENAI_MODEL = "gpt-6-luna"

OutputMode = Literal["tool", "schema", "prompt"]
TokenField = Literal["max_tokens", "max_completion_tokens"]


class LlmOptions(NamedTuple):
    """None leaves the choice to the backend, which knows what suits the model."""

    model: str | None
    output: OutputMode | None
    max_tokens: int
    extra: dict[str, Any] | None
