"""A tool's arguments as the model meant them, whatever its client did to them on the way."""

import ast
import contextlib
import json
from collections.abc import Mapping
from typing import Any

from sift.errors import InputError
from sift.inputs.documents import load_json
from sift.mcp.misnamed import refuse_misnamed
from sift.operations.operation import Operation

# "NA", "NO" and "no" are missing on purpose: they are Namibia, Norway and Norwegian.
_NOTHING = {"", "none", "null", "nil", "undefined", "n/a", "-", "0000-00-00"}
# These mean "no preference" in an option, though not in a query, where they are ordinary words.
_NO_PREFERENCE = {"any", "all", "*", "auto", "default", "empty", "unset", "false", "string"}
_WRAPPING = "[]{}()<>\"', \t\r\n"
_LISTS = ("include_domains", "exclude_domains", "urls")
_MAX_PYTHON_TEXT = 100_000  # Python's parser needs hundreds of times its input in memory


def understood(operation: Operation, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The request's own fields, with lists decoded and placeholders left out."""
    fields = operation.request.model_fields
    for name, value in arguments.items():
        if name not in fields and not _is_unset(operation, name, value):
            refuse_misnamed(name, fields)
    given = {
        name: _unpacked(name, value)
        for name, value in arguments.items()
        if name in fields and (fields[name].is_required() or not _is_unset(operation, name, value))
    }
    # Nobody asks for 0 results, so this client puts 0 in every number that the model left out.
    if _is_zero(arguments.get("max_results")) and _is_zero(given.get("max_characters")):
        del given["max_characters"]
    return given


def decoded(value: Any, what: str) -> Any:
    """A list or an object that came as text, perhaps encoded twice. Other values are unchanged."""
    while isinstance(value, str) and value.lstrip().startswith(("[", "{", '"')):
        value = _load(value.strip(), what)
    return value


def _load(text: str, what: str) -> Any:
    try:
        return load_json(text.encode(errors="surrogatepass"), what)
    except InputError:
        # A client written in Python may send str() of its list, with single quotes.
        if len(text) <= _MAX_PYTHON_TEXT:
            with contextlib.suppress(
                ValueError, TypeError, SyntaxError, MemoryError, RecursionError
            ):
                return load_json(json.dumps(ast.literal_eval(text)).encode(), what)
        raise


def _is_unset(operation: Operation, name: str, value: Any) -> bool:
    if isinstance(value, list):
        return all(_is_unset(operation, name, part) for part in value)
    word = _word(value)
    if _is_zero(value):
        # Only for max_characters can 0 be a choice. Elsewhere it is the default, or invalid.
        return name != "max_characters" or operation.tool.needs_text
    if (name, word) == ("country", "all"):
        return False  # it sets aside the operator's SIFT_COUNTRY
    return value is False or word in _NOTHING or (name != "query" and word in _NO_PREFERENCE)


def _word(value: Any) -> str:
    return str(value).strip(_WRAPPING).lower()


def _is_zero(value: Any) -> bool:
    return _word(value) in ("0", "0.0")


def _is_filler(value: Any) -> bool:
    word = _word(value)
    return _is_zero(value) or word in _NOTHING or word in _NO_PREFERENCE


def _unpacked(name: str, value: Any) -> Any:
    if name in _LISTS:
        return _addresses(decoded(value, name), name)
    if name == "claims":
        value = decoded(value, name)
        return [_claim(each) for each in value] if isinstance(value, list) else value
    return _results(decoded(value, name)) if name == "results" else value


def _addresses(value: Any, name: str) -> Any:
    if not isinstance(value, list):
        return [] if _is_filler(value) else value
    # A client may see that the schema wants a list, and put one around the text of a list.
    parts = [decoded(part, name) for part in value if not _is_filler(part)]
    flat = [each for part in parts for each in (part if isinstance(part, list) else [part])]
    return [each for each in flat if not _is_filler(each)]


def _results(value: Any) -> Any:
    if isinstance(value, dict) and "url" in value:
        value = [value]
    return [_result(item) for item in value] if isinstance(value, list) else value


def _result(item: Any) -> Any:
    with contextlib.suppress(InputError):  # an unusable item comes back in its place, as unknown
        item = decoded(item, "A result")
    if not isinstance(item, dict):
        return item
    # A title of "null" may be a real title, but html of "null" would be judged as an empty page.
    blank = {"html": _is_filler(item.get("html")), "id": item.get("id") == ""}
    return {name: value for name, value in item.items() if not blank.get(name)}


def _claim(item: Any) -> Any:
    if not isinstance(item := decoded(item, "A claim"), dict):
        return item
    given = {name: v for name, v in item.items() if name != "text" or not _is_filler(v)}
    return given | {"urls": _addresses(decoded(item.get("urls", []), "urls"), "urls")}
