"""Walking a reply of any shape for the things in it that look like results.

A result is an object with a web URL. The words in a field's name, or in an object's `type`, tell
results from the other things that have URLs. Each part of the reply is visited once.
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sift.inputs.documents import MAX_JSON_DEPTH
from sift.inputs.llm_citations import with_claims
from sift.inputs.records import Record, is_web_url
from sift.urls.address import MAX_URL_LENGTH, parse_url

_CITED = {"citation", "citations", "annotations", "sources", "references", "chunks"}
_RESULTS = _CITED | {
    *("result", "results", "organic", "web", "news", "hits", "items", "entries", "data"),
    *("value", "articles", "documents", "pages", "urls", "generic"),
}
_NOT_RESULTS = {
    *("image", "images", "thumbnail", "thumbnails", "favicon", "favicons", "icon", "icons", "logo"),
    *("ad", "ads", "advertisement", "advertisements", "sponsored", "paid", "promotions"),
    *("related", "also", "suggestions", "suggested", "refine", "filters", "menu", "breadcrumbs"),
    *("pagination", "paging", "next", "prev", "previous", "self", "sitelinks"),
    *("infobox", "infoboxes", "graph", "entities", "error", "errors"),
}
# Only as a name's last word: `provider` is a publisher, but `provider_fields` may hold citations.
_NOT_RESULTS_AT_THE_END = {
    *("author", "authors", "profile", "publisher", "provider", "user", "owner"),
    *("input", "arguments", "args", "request", "parameters", "tools"),
}
_NAVIGATION = re.compile(r"(?:site|quick|deep|nav|footer)_?links|deep_results", re.I)
_MAY_HOLD_JSON = {"text", "content", "output", "result", "results", "body", "data"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Found(NamedTuple):
    items: list[Any]
    listed: bool = False  # they came in a list, which outranks an object that stands alone


class Walk:
    """A search of one reply for results. Its attributes say what it saw along the way."""

    def __init__(self) -> None:
        self.repeats_itself = False  # a page may recur, as in an LLM's citations
        self.met_an_empty_list = False

    def find(self, node: Any, name: str = "results", depth: int = 0, entry: bool = False) -> Found:
        """`name` is the field that holds the node, or holds the list of which it is an entry."""
        if isinstance(node, str):
            return self._in_text(node, name, depth, entry)
        if not isinstance(node, Mapping | list | tuple):
            return Found([])
        if depth > MAX_JSON_DEPTH:
            raise ValueError(f"is nested more than {MAX_JSON_DEPTH} levels deep")
        if isinstance(node, Mapping):
            return self._in_object(node, name, depth, entry)
        self.met_an_empty_list |= not node and _names_results(name)
        items = [item for part in node for item in self.find(part, name, depth + 1, True).items]
        return Found(items, listed=bool(items) and name != "links")

    def _in_text(self, text: str, name: str, depth: int, entry: bool) -> Found:
        if entry and is_web_url(text) and (_names_results(name) or name == "links"):
            return self._result(text, _words(name))
        if name not in _MAY_HOLD_JSON or not text.lstrip().startswith(("{", "[")):
            return Found([])
        try:
            document = json.loads(text)
        except (ValueError, RecursionError):
            return Found([])
        found = self.find(document, "results", depth + 1)
        self.repeats_itself |= bool(found.items)
        return found

    def _in_object(self, node: Mapping[Any, Any], name: str, depth: int, entry: bool) -> Found:
        kind = node.get("type") or node.get("rel")
        kinds = _words(kind) if isinstance(kind, str) else []
        if _NOT_RESULTS.intersection(kinds) or any(
            node.get(mark) is True for mark in ("sponsored", "is_sponsored", "is_ad", "isAd")
        ):
            return Found([])
        fields = {str(key): value for key, value in with_claims(node).items()}
        words = [*_words(name), *kinds]
        if not _is_a_result(Record(node), words, entry):
            return self._in_fields(fields, depth)
        # What is nested in a result is part of it, unless it is really a page of results.
        is_a_list = _is_the_main_list if entry else _names_results
        lists = {k: v for k, v in fields.items() if isinstance(v, list) and v and is_a_list(k)}
        inner = self._in_fields(lists, depth)
        return inner if inner.items else self._result(node, words)

    def _in_fields(self, fields: dict[str, Any], depth: int) -> Found:
        main = [name for name in fields if _is_the_main_list(name, fields[name])]
        if (found := self._best(fields, main, depth)).items:
            return found
        # Beside a web search's results, products are paid placements.
        skipped = {*main, *(name for name in fields if main and "shopping" in name)}
        return self._best(fields, (name for name in fields if name not in skipped), depth)

    def _best(self, fields: dict[str, Any], names: Iterable[str], depth: int) -> Found:
        finds = [self.find(fields[n], n, depth + 1) for n in names if not names_other_things(n)]
        listed = [found for found in finds if found.listed]
        return Found([item for found in listed or finds for item in found.items], bool(listed))

    def _result(self, item: Any, words: list[str]) -> Found:
        self.repeats_itself |= bool(_CITED.intersection(words)) or {"web", "search"} <= {*words}
        return Found([item], listed="highlight" in words)  # Google News's lead story counts too


def _is_a_result(record: Record, words: list[str], entry: bool) -> bool:
    if not (0 < len(url := record.url) <= MAX_URL_LENGTH and parse_url(url)):
        return entry and is_web_url(url)  # it comes back as unknown
    if {"meta", "metadata"}.intersection(words):
        return False
    # With nothing but a URL, it is a result only if it is called one.
    called_one = _RESULTS if entry else _CITED | {"web", "result"}
    return bool(record.title or record.description or called_one.intersection(words))


def holds_the_main_list(node: Any) -> bool:
    """Whether the node has a list such as `organic`. If so, its own URL is the search page's."""
    fields = node.items() if isinstance(node, Mapping) else []
    return any(isinstance(v, list) and v and _is_the_main_list(str(k)) for k, v in fields)


def _is_the_main_list(name: str, value: Any = None) -> bool:
    return "organic" in _words(name) or (name == "web" and isinstance(value, Mapping))


def _names_results(name: str) -> bool:
    return bool(_RESULTS.intersection(_words(name)))


def names_other_things(name: str) -> bool:
    words = _words(name)
    return bool(
        _NOT_RESULTS.intersection(words)
        or _NOT_RESULTS_AT_THE_END.intersection(words[-1:])
        or _NAVIGATION.fullmatch(name)
    )


def _words(name: str) -> list[str]:
    """The words of a field's name. A long or spaced name is data, such as a query, and has none."""
    return [] if len(name) > 60 or " " in name else [word.lower() for word in _WORD.findall(name)]
