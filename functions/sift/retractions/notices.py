"""From a table of notices to how each paper stands now."""

from collections import defaultdict
from typing import NamedTuple

from sift.models.items import Notice
from sift.retractions.dates import date_of, puts_day_first
from sift.retractions.table import NATURES, Row


class Paper(NamedTuple):
    identifiers: set[str]
    notice: Notice | None


def papers_in(rows: list[Row]) -> list[Paper]:
    # One of a paper's rows may lack the DOI that another has.
    dois = {row.pmid: row.doi for row in rows if row.pmid and row.doi}
    histories = defaultdict(list)
    for row in rows:
        if row.nature in NATURES and (name := row.doi or dois.get(row.pmid or "") or row.pmid):
            histories[name].append(row)
    day_first = puts_day_first(rows)
    return [
        Paper({name, *(row.pmid for row in history if row.pmid)}, _standing(history, day_first))
        for name, history in histories.items()
    ]


def _standing(history: list[Row], day_first: bool) -> Notice | None:
    """A reinstatement lifts every notice up to its own day. Corrections count for nothing."""
    notices = [row for row in history if row.nature in ("retraction", "expression of concern")]
    reinstatements = [row for row in history if row.nature == "reinstatement"]
    if notices and reinstatements:
        lifted = max(date_of(row, day_first) for row in reinstatements)
        notices = [row for row in notices if date_of(row, day_first) > lifted]
    if any(row.nature == "retraction" for row in notices):
        return "retracted"
    return "concern" if notices else None
