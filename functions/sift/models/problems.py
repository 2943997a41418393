"""What a caller or an operator is told when a field is wrong."""

import re
from collections.abc import Iterable, Mapping
from typing import Any


def describe(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors as sentences that name each field and what it takes."""
    return " ".join(_sentence(error) for error in list(errors)[:5])


def _sentence(error: Mapping[str, Any]) -> str:
    whole = "The request"
    name = ".".join(str(part) for part in error["loc"] if part != "body") or whole
    if error["type"] == "missing":
        return f"{name} is required." if name != whole else f"{whole} must be a JSON object."
    problem = re.sub(r"^(Value error, |Input |List |String )", "", error["msg"])
    return f"{name} {problem.replace(' after validation', '')}."
