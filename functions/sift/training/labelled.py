"""Reading labelled results: JSON lines with a `tier`, or sift's own full observations."""

import gzip
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sift.errors import InputError
from sift.models.fields import one_of
from sift.models.pages import MAX_HTML_BYTES, NotRead
from sift.models.results import SearchResult, read_result
from sift.models.verdicts import TIERS
from sift.rules.overrides import Overrides
from sift.text.plain import one_line
from sift.training.saved_pages import labelled_page, read_page
from sift.types import Tier
from sift.urls.address import parse_url

MAX_LINE_LENGTH = 100_000
_MAX_PAGE_LINE_LENGTH = MAX_LINE_LENGTH + 6 * MAX_HTML_BYTES  # a JSON escape is 6 characters
_HAS_HTML = re.compile(r'"\s*html\s*"\s*:', re.I)
_RECORD_START = '{"kind"'
_BREAKS = re.compile(r'\x00+|(?=\{"kind")')
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_GZIP_MARK = b"\x1f\x8b"
_UTF16_MARKS = ("\udcff\udcfe", "\udcfe\udcff")


@dataclass(frozen=True)
class Example:
    result: SearchResult
    tier: Tier
    also: tuple[Tier, ...] = ()
    source: str | None = None
    is_page: bool = False  # it came with a page, even if that turned out to be a wall
    language: str | None = None
    decided_by: str | None = None  # who gave the label, if it is from a log

    @property
    def is_correction(self) -> bool:
        return self.decided_by == "override"

    @property
    def is_outside_english(self) -> bool:
        return not (self.language or "en").strip().lower().startswith("en")

    @property
    def right_tiers(self) -> set[Tier]:
        return {self.tier, *self.also}


def read_examples(
    paths: Sequence[Path],
    deciders: Collection[str],
    pages: Path | None = None,
    overrides: Callable[[], Overrides] = lambda: Overrides({}),
) -> tuple[list[Example], Counter[str]]:
    """The examples, and how many lines were passed over for each reason.

    Of an observation log, only the latest verdict of one of `deciders` on each page is a label,
    unless the operator has corrected it. `overrides` is called only if a log has text.
    """
    examples: list[Example] = []
    observed: dict[tuple[str, SearchResult | None], Example] = {}
    skipped: Counter[str] = Counter()
    for path in paths:
        for where, row in _rows(path, skipped):
            if "search_id" not in row:
                example = _example(row, where)
                page = labelled_page(row, where, path.parent, pages)
                examples.append(example if page is None else _with_page(example, page, skipped))
            elif row.get("kind") != "result":
                continue
            elif "url" not in row:
                skipped["observations without text (log with SIFT_OBSERVATIONS=on)"] += 1
            elif (row := _corrected(row, overrides())).get("decided_by") in ("override", *deciders):
                _observe(row, where, observed)
            else:
                skipped[f"verdicts not decided by {' or '.join(deciders)}"] += 1
    if not examples and not observed:
        why = "".join(f" Passed over {count} {what}." for what, count in skipped.items())
        raise InputError(f"No labelled results in {', '.join(map(str, paths))}.{why}")
    return [*examples, *observed.values()], skipped


def _corrected(row: dict[str, Any], overrides: Overrides) -> dict[str, Any]:
    url = row.get("target_url") or row["url"]
    override = overrides.for_address(parse_url(str(url)), str(row.get("caller")))
    correction = (
        {"tier": override.tier, "decided_by": "override"} if override and override.tier else {}
    )
    return {**row, "url": url, **correction}


def _observe(
    row: dict[str, Any], where: str, observed: dict[tuple[str, SearchResult | None], Example]
) -> None:
    # Each day is a source to hold out. A caller's text is keyed apart from the engine's.
    example = _example(row | {"source": str(row.get("ts"))[:10]}, where)
    example = replace(example, decided_by=row["decided_by"])
    key = example.result.url, example.result if row.get("operation") == "classify" else None
    if example.is_correction or not (key in observed and observed[key].is_correction):
        observed[key] = example


def _rows(path: Path, skipped: Counter[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    is_log = False
    for number, line in enumerate(_lines(path), start=1):
        where = f"{path}, line {number}"
        is_log = is_log or line.lstrip("\0").startswith(_RECORD_START)
        limit = _MAX_PAGE_LINE_LENGTH if _HAS_HTML.search(line) else MAX_LINE_LENGTH
        if len(line) - line.count("\0") > limit:
            raise InputError(f"{where} is over the limit of {limit:,} characters.")
        if not line.strip():
            continue
        if (row := _parse(line)) is not None:
            is_log = is_log or "search_id" in row
            yield where, row
        elif is_log or ("\0" in line and not line.startswith(_UTF16_MARKS)):
            # A crash leaves NULs or half a record, and the next record may follow on that line.
            skipped["runs of NUL bytes" if "\0" in line else "torn observation lines"] += 1
            whole = filter(None, map(_parse, _BREAKS.split(line)))
            yield from ((where, row) for row in whole if "url" in row or "search_id" in row)
        elif _NOT_UTF8.search(line):
            raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.")
        else:
            raise InputError(
                f"{where} is not a JSON object: it reads '{one_line(line, 30)}'. The file must be"
                " JSON Lines: one {url, title, description, tier} a line, with no commas between."
            )


def _parse(text: str) -> dict[str, Any] | None:
    try:
        row = None if _NOT_UTF8.search(text) else json.loads(text)
    except (ValueError, RecursionError):
        return None
    return {k.strip().lower(): v for k, v in row.items()} if isinstance(row, dict) else None


def _lines(path: Path) -> Iterator[str]:
    """The file's lines, decompressed if it is gzip, as a stack's log is."""
    with path.open("rb") as raw:
        plain = gzip.GzipFile(fileobj=raw) if raw.peek().startswith(_GZIP_MARK) else raw
        with io.TextIOWrapper(plain, encoding="utf-8-sig", errors="surrogateescape") as file:
            try:
                yield from iter(lambda: file.readline(_MAX_PAGE_LINE_LENGTH + 1), "")
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise InputError(f"{path} is a damaged gzip file. Copy it again.") from error


def _example(row: dict[str, Any], where: str) -> Example:
    result = read_result(row)
    if result.address is None:
        raise InputError(f"{where}: url must be an http or https URL.")
    also = row.get("also") or []
    also = also if isinstance(also, list) else [also]
    return Example(
        result,
        one_of(TIERS, row.get("tier"), f"{where}: tier"),
        tuple(one_of(TIERS, tier, f"{where}: also") for tier in also),
        str(row["source"]) if row.get("source") else None,
        language=str(row["language"]) if row.get("language") else None,
    )


def _with_page(example: Example, page: str | bytes, skipped: Counter[str]) -> Example:
    assert example.result.address
    try:
        result = example.result.as_read(read_page(page, example.result.address))
    except NotRead as error:
        skipped[f"pages that could not be read ({error.status}), using their snippets"] += 1
        result = example.result
    return replace(example, result=result, is_page=True)
