"""From files to the distinct links that they cite."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import NamedTuple

from sift.citations.markup import in_html, in_markdown
from sift.citations.prose import Mention, in_text
from sift.citations.records import in_json, in_table
from sift.errors import InputError
from sift.inputs.documents import is_json, load_json_lines
from sift.inputs.files import MAX_ITEMS, UserFile, is_table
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


class Citation(NamedTuple):
    url: str
    file: str
    line: int


def citations(files: Iterable[UserFile], form: str | None = None) -> list[Citation]:
    """Each distinct link where it is first written, in the order of the files and their lines."""
    distinct: dict[str, tuple[int, Citation]] = {}
    for number, file in enumerate(files):
        for url, line in _links(file, form):
            first = distinct.get(key := _identity(url))
            if not first or (first[0] == number and line < first[1].line):
                distinct[key] = number, Citation(url, file.name, line)
            if len(distinct) > MAX_ITEMS:
                raise InputError(
                    f"There are more than {MAX_ITEMS:,} distinct links, which is the limit."
                    " Audit the report in parts."
                )
    return [found for _, found in sorted(distinct.values(), key=lambda f: (f[0], f[1].line))]


def _links(file: UserFile, form: str | None) -> Iterable[Mention]:
    text, form = file.text(), form or _BY_SUFFIX.get(PurePath(file.name).suffix.lower())
    if form == "json":
        load_json_lines(text, file.name)
    return FORMATS[form or _format_of(text)](text)


def _format_of(text: str) -> str:
    if is_json(text):
        return "json"
    if _HTML.match(text):
        return "html"
    return "csv" if is_table(text) else "markdown"


def _identity(url: str) -> str:
    """The key that finds repeats. It drops fragments and tracking, but not `www`, another host."""
    if not (address := parse_url(url)):
        return url
    page = address.canonical.lower() if address.host == "doi.org" else address.canonical
    return f"www.{page}" if url.partition("//")[2][:4].lower() == "www." else page
