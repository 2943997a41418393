"""An audit for a person or a spreadsheet, with the worst links first."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.text import Text

from sift.citations.files import Citation
from sift.cli.output import console, print_lines
from sift.cli.results import ACTION_STYLES, NOT_READ, TIER_LOOKS, summary, warnings
from sift.cli.wrapping import copyable, hang, wrap
from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.pages.extraction.walls import is_named_like_a_wall
from sift.rules.hints import page_hints
from sift.text.plain import one_line
from sift.urls.address import parse_url

_COLUMNS = (
    "file line url action tier weight finding page cautions safety_flag leads_to title reason"
)
# What each status shows about whether the page exists. The others show nothing.
_EXISTENCE = {
    "read": "exists",
    "unsupported": "exists",
    "too_large": "exists",
    "not_found": "dead",
    "failed": "unreachable",
    "timeout": "unreachable",
}
_TOTALS = {
    "dead": "dead",
    "unreachable": "unreachable",
    "not confirmed": "not confirmed",
    "exists": "found",
}
_HOME = re.compile(r"/?([a-z]{2}([-_][a-z]{2,4})?(/|$))?((index|default|home)(\.\w+)?/?)?", re.I)
_ALARMS = {"dead": "bold white on red", "unreachable": "bold red"}


def print_audit(outcome: Outcome, cited: Sequence[Citation], name_files: bool) -> None:
    out = console()
    width = out.width
    for item, citation in _worst_first(outcome, cited):
        place = f"{one_line(citation.file, 300)}:" if name_files else "line "
        print_lines(out, _entry(item, f"{place}{citation.line}", outcome, width))
    print_lines(out, _totals(outcome.returned, width))
    counted = set(page_hints([item.page for item in outcome.returned if item.page]))
    hints = [h.replace("fetched results", "links") for h in outcome.hints if h not in counted]
    print_lines(out, summary(replace(outcome, hints=hints), width))


def print_csv(outcome: Outcome, cited: Sequence[Citation]) -> None:
    writer = csv.writer(table := io.StringIO())
    writer.writerow(_COLUMNS.split())
    for item, citation in _worst_first(outcome, cited):
        row = [
            citation.file,
            citation.line,
            item.result.url,
            item.action,
            item.verdict.tier,
            item.weight,
            _existence(item) or "",
            item.page.status if item.page else "",
            " ".join(item.cautions),
            item.flag.threat if item.flag else "",
            _leads_to(item),
            item.subject.title,
            item.verdict.reason,
        ]
        writer.writerow(_inert(cell) if isinstance(cell, str) else cell for cell in row)
    sys.stdout.buffer.write(table.getvalue().encode())


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some start a cell at any `;`."""
    parts = one_line(cell, 10_000).split(";")
    return ";".join(f"'{p}" if p.lstrip(' "').startswith(tuple("=+-@")) else p for p in parts)


def _worst_first(outcome: Outcome, cited: Sequence[Citation]) -> list[tuple[Item, Citation]]:
    def merit(pair: tuple[Item, Citation]) -> tuple[float, ...]:
        item, state = pair[0], _existence(pair[0])
        faults = item.flag, item.action == "block", state == "dead", state == "unreachable"
        return *(not fault for fault in faults), item.action == "keep", item.weight

    return sorted(zip(outcome.returned, cited, strict=True), key=merit)


def _existence(item: Item) -> str | None:
    if not item.page:
        return None
    is_another = _sent_home(item) or is_named_like_a_wall(item.subject.title)
    if item.page.status == "read" and is_another:
        return "not confirmed"
    return _EXISTENCE.get(item.page.status, "not confirmed")


def _sent_home(item: Item) -> bool:
    """Many sites answer an invented address with their home page."""
    asked, given = item.result.address, parse_url(_leads_to(item))
    if not (asked and given and asked.host == given.host) or "?" in given.canonical:
        return False
    return bool(_HOME.fullmatch(given.path) and not _HOME.fullmatch(asked.path))


def _leads_to(item: Item) -> str:
    return (item.page and item.page.final_url) or item.target_url or ""


def _entry(item: Item, place: str, outcome: Outcome, width: int) -> Iterator[Text]:
    (name, colour, _), state = TIER_LOOKS[item.verdict.tier], _existence(item) or ""
    parts = [
        Text(place, "bold"),
        Text(f"{state.upper()} LINK", _ALARMS[state]) if state in _ALARMS else Text(),
        Text(item.action, ACTION_STYLES[item.action]),
        Text.assemble((name, colour), f" {item.weight:.2f}"),
        Text(f"page {state}") if state and state not in _ALARMS else Text(),
    ]
    yield from wrap(Text(" · ").join(filter(None, parts)), width)
    notes = [Text(copyable(item.result.url), "dim")]
    if target := _leads_to(item):
        notes.append(Text(f"Leads to {copyable(target)}", "dim"))
    if item.page and item.page.status != "read":
        notes.append(Text(f"Not read: {NOT_READ[item.page.status]}.", "yellow"))
    if _sent_home(item):
        notes.append(Text("The site sent its home page instead.", "yellow"))
    if outcome.request.verbosity != "summary":
        notes.append(Text(one_line(item.verdict.reason, 1000)))
    for note in notes:
        yield from hang(Text("  "), note, width)
    for warning in warnings(item):
        yield from hang(Text("  ! ", warning.style), warning, width)
    yield Text()


def _totals(items: Sequence[Item], width: int) -> Iterator[Text]:
    actions, pages = Counter(item.action for item in items), Counter(map(_existence, items))
    line = (
        f"{len(items):,} link{'s' * (len(items) > 1)}: {actions['block']:,} blocked,"
        f" {actions['tag']:,} tagged, {actions['keep']:,} kept."
    )
    if cautioned := sum(bool(item.cautions) for item in items):
        line += f" {cautioned:,} with a caution."
    yield from wrap(Text(line, "bold"), width)
    if pages[None]:
        yield from wrap(Text("The pages were not read, so some of them may not exist."), width)
        return
    counts = [
        Text(f"{pages[state]:,} {label}", _ALARMS.get(state, "") if pages[state] else "")
        for state, label in _TOTALS.items()
        if pages[state] or state == "dead"
    ]
    yield from wrap(Text.assemble("Pages: ", Text(", ").join(counts), "."), width)
    if pages["dead"]:
        yield from wrap(Text("A dead link supports nothing, however good its site's tier."), width)
