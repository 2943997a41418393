"""A text file's format, and the distinct links that files cite."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePath

from sift.citations.markup import in_html, in_markdown
from sift.citations.prose import Mention, in_text
from sift.citations.records import in_json, in_table
from sift.errors import InputError
from sift.inputs.documents import is_json, load_json_lines
from sift.inputs.files import MAX_ITEMS, is_table
from sift.urls.address import parse_url

FORMATS: dict[str, Callable[[str], Iterable[Mention]]] = {
    "markdown": in_markdown,
    "html": in_html,
    "text": in_text,
    "csv": in_table,
    "json": in_json,
}
_BY_SUFFIX = {
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".txt", ".text", ".rst", ".tex", ".bib"], "text"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json"),
}
_HTML = re.compile(r"\s*<(!doctype html|html|head|body)\b", re.I)


def format_of(name: str, text: str) -> str:
    form = _BY_SUFFIX.get(PurePath(name).suffix.lower())
    if form == "json":
        load_json_lines(text, name)
    if form or is_json(text):
        return form or "json"
    if _HTML.match(text):
        return "html"
    return "csv" if is_table(text) else "markdown"


def first_mentions(mentions: Iterable[Mention]) -> list[Mention]:
    """Each distinct link where it is first written, in the order of the lines."""
    distinct: dict[str, Mention] = {}
    for mention in mentions:
        first = distinct.setdefault(key := identity(mention.url), mention)
        distinct[key] = mention if mention.line < first.line else first
        check_count(len(distinct), "distinct links")
    return sorted(distinct.values(), key=lambda mention: mention.line)


def check_count(count: int, what: str, limit: int = MAX_ITEMS) -> None:
    if count > limit:
        raise InputError(
            f"There are more than {limit:,} {what}, which is the limit. Audit the report in parts."
        )


def identity(url: str) -> str:
    """The key that finds repeats. It drops fragments and tracking, but not `www`, another host."""
    if not (address := parse_url(url)):
        return url
    page = address.canonical.lower() if address.host == "doi.org" else address.canonical
    return f"www.{page}" if url.partition("//")[2][:4].lower() == "www." else page
