"""A search result, as an engine or a caller gave it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from sift.inputs.records import Record
from sift.models.pages import Content
from sift.text.dates import iso_date
from sift.text.instructions import markup_hides_instructions, smuggles_instructions
from sift.text.plain import one_line, plain_line, plain_text, without_highlights
from sift.urls.address import MAX_URL_LENGTH, Address, parse_url

MAX_TITLE_LENGTH = 300
MAX_DESCRIPTION_LENGTH = 1000
MAX_EXCERPT_LENGTH = 5000
MAX_EXCERPTS = 10
MAX_ID_LENGTH = 256

_IGNORED_IN_URLS = str.maketrans("", "", "\t\r\n")  # as browsers ignore them
# Control characters, half characters and invisible tags, none of which a reply may hold.
_NOT_IN_IDS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\U000e0000-\U000e007f]")


@dataclass(frozen=True)
class SearchResult:
    """One search result in plain text. `address` is None when its URL is unusable."""

    url: str
    title: str
    description: str
    published: str | None
    address: Address | None
    excerpts: tuple[str, ...] = ()  # more of the page, where the engine sent any
    html: str | None = field(default=None, repr=False)  # the page, if the caller fetched it
    content: Content | None = None  # the page itself, once it has been read
    hides_instructions: bool = False  # text that a reader does not see addresses an AI
    id: str | int | None = field(default=None, compare=False)  # only ever given back

    def as_read(self, content: Content) -> "SearchResult":
        """What the judges see of a page that was read. Its own title outranks a snippet's."""
        return replace(
            self,
            title=content.title or self.title,
            description=content.description or self.description,
            content=content,
            hides_instructions=self.hides_instructions or content.hides_instructions,
        )


@dataclass(frozen=True)
class Listing:
    """The results to judge, in order, and what their engine said about them."""

    results: list[SearchResult]
    engine: str | None = None
    corrected_query: str | None = None
    # Fixed sentences for the agent, on what the engine could not do. No result's text enters one.
    hints: list[str] = field(default_factory=list)
    failed_engines: list[str] = field(default_factory=list)
    more: Literal["next_page", "other_sites"] | None = None  # how the engine can give others
    spare: list[SearchResult] = field(default_factory=list)  # sent beyond those asked for
    reused: bool = False  # another search's engine call paid for it

    @property
    def calls(self) -> int:
        return int(bool(self.engine) and not self.reused)


def read_result(item: Any, *, html: bool = False) -> SearchResult:
    """Never fails: an item with no usable URL gets no address."""
    record = Record(item)
    fields, given_url = record.fields, record.url
    # The URL that is judged and checked for safety must be the very one that is returned.
    url = one_line(given_url[: 2 * MAX_URL_LENGTH].translate(_IGNORED_IN_URLS), MAX_URL_LENGTH)
    clean = plain_text if html else plain_line
    hides = markup_hides_instructions if html else smuggles_instructions
    title, description = record.title, record.description
    excerpts = [without_highlights(text) for text in _excerpts(fields)]
    return SearchResult(
        url=url,
        title=clean(title, MAX_TITLE_LENGTH),
        description=clean(description, MAX_DESCRIPTION_LENGTH),
        published=iso_date(record.date.strip()),
        address=parse_url(url) if len(given_url) <= MAX_URL_LENGTH else None,
        excerpts=tuple(plain_line(text, MAX_EXCERPT_LENGTH) for text in excerpts),
        hides_instructions=hides(title)
        or hides(description)
        or smuggles_instructions(given_url, *excerpts),
        id=read_id(fields.get("id")),
    )


def read_id(value: Any) -> str | int | None:
    """Whole or not at all, since an id that was cut or cleaned could name another item."""
    if isinstance(value, str):
        return value if 0 < len(value) <= MAX_ID_LENGTH and not _NOT_IN_IDS.search(value) else None
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)  # a data frame writes 7.0 if any row lacks its id
    return value if type(value) is int and abs(value) < 10**MAX_ID_LENGTH else None


def _excerpts(fields: Mapping[str, Any]) -> list[str]:
    found = fields.get("extra_snippets")
    return (
        [t for t in found[:MAX_EXCERPTS] if isinstance(t, str)] if isinstance(found, list) else []
    )
