"""Reading JSON within the stated limits."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

from sift.errors import InputError
from sift.text.plain import one_line

MAX_REQUEST_BYTES = 2_000_000
MAX_JSON_DEPTH = 32

_NOT_SPACE = re.compile(r"[^\s\ufeff]")  # files that were joined each bring a byte order mark


def check_size(size: int, what: str) -> None:
    if size > MAX_REQUEST_BYTES:
        raise InputError(
            f"{what} is over the limit of {MAX_REQUEST_BYTES:,} bytes.", "too_large", 413
        )


def why_not_json(error: ValueError) -> str:
    if isinstance(error, UnicodeDecodeError):
        return "it is not saved as UTF-8"
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    if not error.doc.strip():
        return "it is empty"
    found = one_line(error.doc[error.pos : error.pos + 20], 20)
    return f"{error.msg.removesuffix(' at')} at line {error.lineno}, where it has " + (
        f"'{found}'" if found else "ended"
    )


def load_json(data: bytes, what: str) -> Any:
    check_size(len(data), what)
    with _explaining(what):
        return _shallow(json.loads(data))


def load_json_lines(text: str, what: str) -> list[Any]:
    """Each of the JSON values that follow one another: one in JSON, many in JSON Lines."""
    documents: list[Any] = []
    decoder, start = json.JSONDecoder(), _NOT_SPACE.search(text)
    with _explaining(what):
        while start or not documents:
            document, end = decoder.raw_decode(text, start.start() if start else 0)
            documents.append(_shallow(document))
            start = _NOT_SPACE.search(text, end)
    return documents


def is_json(text: str) -> bool:
    with contextlib.suppress(InputError):
        return bool(load_json_lines(text, ""))
    return False


@contextlib.contextmanager
def _explaining(what: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        message = f"{what} is nested more than {MAX_JSON_DEPTH} levels deep."
        raise InputError(message, "too_deep", 400) from None
    except ValueError as error:
        message = f"{what} is not valid JSON: {why_not_json(error)}."
        raise InputError(message, "invalid_json", 400) from error


def _shallow(document: Any) -> Any:
    level = [document]
    for _ in range(MAX_JSON_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return document
    raise RecursionError
