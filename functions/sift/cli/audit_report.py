"""An audit for a person or a spreadsheet, with the worst links first."""

import csv
import io
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from rich.text import Text

from sift.cli.output import console, print_lines
from sift.cli.results import ACTION_STYLES, NOT_READ, looks, summary, warnings
from sift.cli.wrapping import copyable, hang, wrap
from sift.models.outcome import Outcome
from sift.operations.audit import Audit, AuditedLink, Existence
from sift.text.plain import one_line

_COLUMNS = (
    "file line url action tier weight finding page cautions safety_flag leads_to title reason"
)
_TOTALS: dict[Existence, str] = {
    "dead": "dead",
    "unreachable": "unreachable",
    "not confirmed": "not confirmed",
    "exists": "found",
}
_ALARMS = {"dead": "bold white on red", "unreachable": "bold red"}


def print_audit(audit: Audit) -> None:
    out = console()
    width, outcome = out.width, audit.outcome
    for link in audit.worst_first():
        place = f"{one_line(link.citation.file, 300)}:" if audit.names_files else "line "
        print_lines(out, _entry(link, f"{place}{link.citation.line}", outcome, width))
    print_lines(out, _totals(audit.links, width))
    outcome.hints_by_topic["pages"] = []  # the totals have just counted them
    print_lines(out, summary(outcome, width))


def print_csv(audit: Audit) -> None:
    writer = csv.writer(table := io.StringIO())
    writer.writerow(_COLUMNS.split())
    for link in audit.worst_first():
        item, citation = link
        row = [
            citation.file,
            citation.line,
            item.result.url,
            item.action,
            item.verdict.tier,
            item.weight,
            link.existence or "",
            item.page.status if item.page else "",
            " ".join(item.cautions),
            item.flag["threat"] if item.flag else "",
            item.leads_to or "",
            item.subject.title,
            item.verdict.reason,
        ]
        writer.writerow(_inert(cell) if isinstance(cell, str) else cell for cell in row)
    sys.stdout.buffer.write(table.getvalue().encode())


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some start a cell at any `;`."""
    parts = one_line(cell, 10_000).split(";")
    return ";".join(f"'{p}" if p.lstrip(' "').startswith(tuple("=+-@")) else p for p in parts)


def _entry(link: AuditedLink, place: str, outcome: Outcome, width: int) -> Iterator[Text]:
    item = link.item
    (name, colour, _), state = looks(item), link.existence or ""
    parts = [
        Text(place, "bold"),
        Text(f"{state.upper()} LINK", _ALARMS[state]) if state in _ALARMS else Text(),
        Text(item.action, ACTION_STYLES[item.action]),
        Text.assemble((name, colour), f" {item.weight:.2f}"),
        Text(f"page {state}") if state and state not in _ALARMS else Text(),
    ]
    yield from wrap(Text(" · ").join(filter(None, parts)), width)
    notes = [Text(copyable(item.result.url), "dim")]
    if target := item.leads_to:
        notes.append(Text(f"Leads to {copyable(target)}", "dim"))
    if item.page and item.page.status not in ("read", "not_found"):
        notes.append(Text(f"Not read: {NOT_READ[item.page.status]}.", "yellow"))
    if outcome.request.verbosity != "summary":
        notes.append(Text(one_line(item.verdict.reason, 1000)))
    for note in notes:
        yield from hang(Text("  "), note, width)
    for warning in warnings(item):
        yield from hang(Text("  ! ", warning.style), warning, width)
    yield Text()


def _totals(links: Sequence[AuditedLink], width: int) -> Iterator[Text]:
    items = [link.item for link in links]
    actions, pages = Counter(item.action for item in items), Counter(x.existence for x in links)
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
