"""A page as it arrived."""

from typing import IO, NamedTuple


class Download(NamedTuple):
    url: str  # after redirects
    content_type: str
    body: IO[bytes]  # a large one is not held in memory; whoever receives it closes it
