"""Dates, as providers and pages write them."""

import contextlib
import email.utils
from datetime import date, datetime


def iso_date(text: str) -> str | None:
    """None for a relative or ambiguous date, such as `2 days ago` or `01/02/2024`."""
    if not 8 <= len(text) <= 40:
        return None
    with contextlib.suppress(ValueError):
        return date.fromisoformat(text[:10]).isoformat()
    for layout in ("%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d %B %Y"):
        with contextlib.suppress(ValueError):
            return datetime.strptime(text, layout).date().isoformat()  # noqa: DTZ007
    with contextlib.suppress(ValueError, OverflowError):
        return email.utils.parsedate_to_datetime(text).date().isoformat()
    return None
