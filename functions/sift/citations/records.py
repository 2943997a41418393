"""The links in tables and in JSON. A value is one link, or else text that may hold several."""

import json
import re
from collections.abc import Iterable, Iterator

from sift.citations.markup import in_markdown
from sift.citations.prose import MAY_CITE, Mention, is_punctuated
from sift.inputs.documents import is_json
from sift.inputs.files import delimiter_of, rows

_ONE_LINK = re.compile(r"https?://[^\s\"<>、。，]+", re.I)
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:\s*+)?|[][{}]')
_NOT_A_SOURCE = re.compile(
    r'(image|img|thumbnail|(?:(?<![a-z])|fav|(?-i:(?=I)))icon|logo)(_?(url|src))?s?"$|^"\$schema',
    re.I,
)
_MAX_NESTING = 3  # a transcript keeps a tool's JSON as a string, which may hold another


def in_table(text: str) -> Iterator[Mention]:
    for line, row in rows(text, delimiter_of(text) or ","):
        for cell in row:
            yield from _in_value(cell, line)
            line += cell.count("\n")


def in_json(text: str, nesting: int = 0) -> Iterator[Mention]:
    """Takes valid JSON or JSON Lines. It walks the strings, as a parsed document has no lines."""
    line, counted, skipped, depth = 1, 0, -1, 0
    for token in _TOKEN.finditer(text):
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        if depth or token.start() == skipped:  # within a value that is left out
            depth += (token[0] in "[{") - (token[0] in "]}")
        elif token[2] and _NOT_A_SOURCE.search(token[1]):
            skipped = token.end()
        elif token[1]:
            links = _in_value(json.loads(token[1]), line, nesting)
            yield from (Mention(url, line) for url, _ in links)


def _in_value(value: str, line: int, nesting: int = 0) -> Iterable[Mention]:
    if not MAY_CITE.search(value):
        return []
    if _ONE_LINK.fullmatch(url := value.strip()) and not is_punctuated(url):
        return [Mention(url, line)]
    if nesting < _MAX_NESTING and is_json(value):
        return (Mention(url, line + at - 1) for url, at in in_json(value, nesting + 1))
    return in_markdown(value, line)
