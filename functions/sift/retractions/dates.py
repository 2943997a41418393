"""The dates of notices, which are published month first but which a spreadsheet may rewrite."""

import contextlib
import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from sift.errors import InputError
from sift.retractions.table import Row
from sift.text.dates import iso_date
from sift.text.plain import one_line

_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)


def puts_day_first(rows: Iterable[Row]) -> bool:
    """Whether more dates can only be read day first than only month first."""
    found = (re.match(r"\s*(\d\d?)[/-](\d\d?)[/-]", row.date) for row in rows)
    return sum((int(match[1]) > 12) - (int(match[2]) > 12) for match in found if match) > 0


def date_of(row: Row, day_first: bool) -> date:
    """A notice with no date counts as the oldest."""
    text = re.sub(r"[ T]\d\d?:\d\d.*", "", row.date.strip())
    if not text:
        return date.min
    if re.fullmatch(r"[0-9]{5}([.,][0-9]+)?", text):
        return _SPREADSHEET_DAY_ZERO + timedelta(int(text[:5]))
    order = "%d/%m" if day_first or "." in text else "%m/%d"
    for layout in (f"{order}/%Y", f"{order}/%y", "%Y/%m/%d", "%d/%b/%Y", "%d/%b/%y"):
        with contextlib.suppress(ValueError):
            return datetime.strptime(re.sub("[.-]", "/", text), layout).date()  # noqa: DTZ007
    if written := iso_date(text):
        return date.fromisoformat(written)
    raise InputError(
        f"Line {row.line:,} has the date '{one_line(row.date, 30)}'. Write it as 2023-07-12."
    )
