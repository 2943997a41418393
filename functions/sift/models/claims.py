"""A claim, with the sources that are cited for it."""

from collections.abc import Sequence
from typing import NamedTuple

from sift.urls.address import parse_url


class ClaimToCheck(NamedTuple):
    claim: str
    urls: Sequence[str] = ()
    text: str = ""  # the source itself, in place of `urls`
    id: str | int | None = None


def page_key(url: str) -> str:
    """The same for every spelling of one page's address."""
    address = parse_url(url)
    return address.canonical if address else url
