"""Giving an LLM a stranger's text as data, and reading its answer."""

import contextlib
import json
import re
from collections.abc import Mapping
from typing import TypeVar

from pydantic import ValidationError

from sift.errors import InvalidReply
from sift.judges.llm.backend import Completion, CutOff
from sift.models.base import Model

M = TypeVar("M", bound=Model)

_END_OF_THOUGHT = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]")
_MAX_TRIES = 20


def fenced(name: str, fields: Mapping[str, object]) -> str:
    """The fields as JSON inside a tag. With `<` escaped, their text cannot close it."""
    data = json.dumps(fields, ensure_ascii=False).replace("<", "\\u003c")
    return f"<{name}>\n{data}\n</{name}>"


def read_answer(completion: Completion, kind: type[M]) -> M:
    """Reasoning may hold a draft, so it is read only if there is no answer."""
    if completion.cut_off:
        raise CutOff
    answer = completion.answer
    if isinstance(answer, str | None):
        # With no enforced schema, a model may think aloud or add a code fence.
        *thoughts, said = _END_OF_THOUGHT.split(answer or "")
        text = said.strip() or "".join(thoughts).strip() or completion.reasoning
        answer = _last_object(text, next(iter(kind.model_fields)))
    try:
        return kind.model_validate_json(answer if isinstance(answer, str) else json.dumps(answer))
    except ValidationError as error:
        fields = {str(part) for problem in error.errors() for part in problem["loc"]}
        raise InvalidReply(", ".join(sorted(fields)) or "no complete verdict") from error


def _last_object(text: str, field: str) -> str:
    """The last JSON object that has the field. Prose around it may have braces of its own."""
    for start in reversed([found.start() for found in re.finditer(r'\{\s*"', text)][-_MAX_TRIES:]):
        with contextlib.suppress(ValueError, RecursionError):
            fields, end = json.JSONDecoder().raw_decode(text, start)
            if field in fields:
                return text[start:end]
    return text
