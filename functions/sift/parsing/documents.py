"""Reading a caller's JSON within the stated limits."""

import json
from typing import Any

from sift.errors import InputError
from sift.parsing.text import one_line

MAX_BYTES = 2_000_000
MAX_DEPTH = 32


def check_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} is over the limit of {MAX_BYTES:,} bytes.", "too_large", 413)


def why_not_json(error: ValueError) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    if not error.doc.strip():
        return "it is empty"
    found = one_line(error.doc[error.pos : error.pos + 20], 20)
    return f"{error.msg} at line {error.lineno}, where it has " + (
        f"'{found}'" if found else "ended"
    )


def load_json(data: bytes, what: str) -> Any:
    check_size(len(data), what)
    too_deep = InputError(f"{what} is nested more than {MAX_DEPTH} levels deep.", "too_deep", 400)
    try:
        document = json.loads(data)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(
            f"{what} is not valid JSON: {why_not_json(error)}.", "invalid_json", 400
        ) from error
    level = [document]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    if level:
        raise too_deep
    return document
