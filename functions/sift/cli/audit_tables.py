"""An audit for a spreadsheet, with the worst rows first."""

import csv
import io
import sys
from collections.abc import Iterable, Iterator, Sequence

from sift.operations.audit.findings import Audit
from sift.text.plain import one_line

_LINK_COLUMNS = (
    "file line url action tier weight finding page cautions safety_flag leads_to title reason"
)
_CLAIM_COLUMNS = "file line finding claim missing reason evidence urls"


def link_rows(audit: Audit) -> Iterator[Sequence[object]]:
    yield _LINK_COLUMNS.split()
    for link in audit.links_worst_first():
        item = link.item
        yield [
            link.place.document.name,
            link.place.line,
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


def claim_rows(audit: Audit) -> Iterator[Sequence[object]]:
    yield _CLAIM_COLUMNS.split()
    for sentence, place, checked in audit.claims_worst_first():
        yield [
            place.document.name,
            place.line,
            checked["finding"],
            checked["claim"],
            " | ".join(checked.get("missing", [])),
            checked.get("reason", ""),
            " […] ".join(excerpt["text"] for excerpt in checked.get("evidence", [])),
            " ".join(sentence.urls),
        ]


def print_csv(rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(table := io.StringIO())
    writer.writerows(
        [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    sys.stdout.buffer.write(table.getvalue().encode())


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some start a cell at any `;`."""
    parts = one_line(cell, 10_000).split(";")
    return ";".join(f"'{p}" if p.lstrip(' "').startswith(tuple("=+-@")) else p for p in parts)
