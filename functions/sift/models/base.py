"""The base of every pydantic model in sift, and what a person is told of a wrong field."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from sift.errors import InputError


class Model(BaseModel):
    # A cold start then pays only for the models that it uses.
    model_config = ConfigDict(defer_build=True)

    @classmethod
    def parse(cls, fields: Any) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError(describe(error.errors())) from error


def describe(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors as sentences that name each field and what it takes."""
    return " ".join(_sentence(error) for error in list(errors)[:5])


def _sentence(error: Mapping[str, Any]) -> str:
    name = ".".join(map(str, error["loc"])) or "The request"
    if error["type"] == "missing":
        return f"{name} is required."
    problem = re.sub(r"^(Value error, |Input |List |String )", "", error["msg"])
    return f"{name} {problem.replace(' after validation', '')}."
