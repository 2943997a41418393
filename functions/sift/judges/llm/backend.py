"""What every LLM backend takes, and what it gives."""

from typing import Any, Literal, NamedTuple, Protocol

from sift.errors import Fault
from sift.transport.deadline import Deadline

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


class Form(NamedTuple):
    """The fields of an answer. They have no bounds, because Bedrock's strict modes refuse them."""

    name: str
    description: str
    fields: dict[str, Any]

    @property
    def schema(self) -> dict[str, Any]:
        closed = {"required": list(self.fields), "additionalProperties": False}
        return {"type": "object", "properties": self.fields, **closed}


class Question(NamedTuple):
    system: str
    user: str
    form: Form


class CutOff(Fault):
    def __init__(self) -> None:
        super().__init__("reply cut off; raise SIFT_LLM_MAX_TOKENS")


class Completion(NamedTuple):
    answer: object  # a parsed object or the model's text; None if there is neither
    input_tokens: int
    output_tokens: int
    refused: bool  # by the model, or by the provider's filter
    cut_off: bool = False  # by the limit on tokens
    reasoning: str = ""  # where some gateways put the answer


def count_tokens(usage: Any, *names: str) -> int:
    counts = [usage.get(name) for name in names] if isinstance(usage, dict) else []
    return sum(count for count in counts if isinstance(count, int) and 0 < count < 10**7)


class Backend(Protocol):
    provider: str
    model: str

    def complete(self, question: Question, key: str, deadline: Deadline) -> Completion: ...
