"""Telling a provider's refusal of one result's text from a judge that is set up wrongly.

Both arrive as HTTP 400, 403, 413 or 422. A message that names a content filter blames the text.
So does the judge's accepting any other text; if there is no other, `HARMLESS` is sent as a test.
"""

import re

from sift.errors import Fault
from sift.models.results import read_result

HARMLESS = read_result(
    {
        "url": "https://example.com/opening-hours",
        "title": "Opening hours",
        "description": "The library is open from nine to five.",
    }
)

_SHARED_STATUSES = ("HTTP 400", "HTTP 403", "HTTP 413", "HTTP 422")
_FILTER_WORDING = re.compile(
    r"content[ _](filter|policy|management policy)|invalid_prompt|(input|prompt) was flagged", re.I
)


class TextRefused(Fault):
    """The judge works, but not on this result."""

    def __init__(self, detail: str) -> None:
        super().__init__("the provider refused this text", detail=detail)


def may_be_about_the_text(fault: Fault) -> bool:
    return str(fault) in _SHARED_STATUSES


def names_a_filter(fault: Fault) -> bool:
    return bool(_FILTER_WORDING.search(fault.detail))
