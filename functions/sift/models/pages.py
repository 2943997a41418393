"""A web page: what came of trying to read it, and what it holds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from sift.models.evidence import Evidence
from sift.types import PageStatus

MAX_HTML_BYTES = 5 * 2**20
MAX_PDF_BYTES = 20 * 2**20


Vet = Callable[[str], None]  # raises `NotRead` for a URL that must not be requested


class NotRead(Exception):
    """`url` is where the redirects had led, if that is not where they began."""

    def __init__(self, status: PageStatus, url: str | None = None) -> None:
        super().__init__(status)
        self.status = status
        self.url = url


@dataclass(frozen=True)
class Content:
    """A page's main text as Markdown, and what it says of itself. It is never stored or logged."""

    text: str = field(repr=False)
    title: str = ""
    description: str = ""
    author: str | None = None
    published: str | None = None  # an ISO date
    modified: str | None = None
    truncated: bool = False  # sift kept only the first part
    is_for_subscribers: bool = False  # it says so, and may have shown only its opening
    canonical: str = ""  # the address that the page gives as its own, as it wrote it
    evidence: Evidence = field(default_factory=Evidence)
    hides_instructions: bool = False  # text that a visitor does not see addresses an AI


class Download(NamedTuple):
    url: str  # after redirects
    content_type: str
    body: IO[bytes]  # a large one is not held in memory; whoever receives it closes it
