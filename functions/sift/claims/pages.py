"""Checking claims against the pages that they cite. Each page is split once, and then let go."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from sift.claims.claim import Claim, Detail, quotation
from sift.claims.finding import Cited, find
from sift.claims.source import Sighting, Source
from sift.models.claims import ClaimToCheck, page_key
from sift.models.items import Item
from sift.models.pages import Content
from sift.rules.existence import is_another_page, is_dead
from sift.types import CheckedClaim

# Where a paper is shown as its abstract, whatever else the page holds.
_ABSTRACT = r"arxiv\.org/abs/|pubmed\.|.*/(doi/)?abs(tract)?/|.*/pubmed/|.*ssrn\.com/"
_ABSTRACT_LENGTH = 6000
_NOT_READ = {
    "unsafe": "has a safety flag, so it was not read",
    "refused": "is private or blocked, or reading is off",
    "disallowed": "forbids reading in its robots.txt",
    "not_found": "does not exist",
    "wall": "is behind a login, a paywall or a bot check",
    "timeout": "did not arrive in time",
}


class Checker:
    def __init__(self, cited: Sequence[ClaimToCheck], limit: int) -> None:
        self._cited, self._limit = cited, limit
        self._claims = [Claim(each.claim) for each in cited]
        # For each page, the claims that cite it, with the words that their links quote.
        self._by_page: dict[str, dict[int, list[Detail]]] = defaultdict(dict)
        self._noted: dict[tuple[int, str], Cited] = {}
        for number, each in enumerate(cited):
            for url in each.urls:
                self._by_page[page_key(url)].setdefault(number, []).extend(_link_text(url))

    def examine(self, item: Item, content: Content) -> dict[int, Sighting]:
        if not (citing := self._by_page.get(page_key(item.result.url))):
            return {}
        about = [content.title, content.published, content.modified]
        source = Source(content.text, "\n".join(filter(None, about)))
        return {
            n: source.look_for(self._claims[n], self._limit, quoted) for n, quoted in citing.items()
        }

    def note(self, items: Sequence[Item]) -> None:
        """Keeps what these results showed, so that their pages can be let go."""
        for item in items:
            for number in self._by_page.get(key := page_key(item.result.url), ()):
                self._noted[number, key] = cited = _cited(item, number)
                item.quoted += [
                    q.text for quotes in (cited.seen.quotes if cited.seen else ()) for q in quotes
                ]

    def findings(self) -> list[CheckedClaim]:
        source_of, checked = functools.cache(Source), []
        for number, (each, claim) in enumerate(zip(self._cited, self._claims, strict=True)):
            sources = [self._noted[number, key] for key in dict.fromkeys(map(page_key, each.urls))]
            if each.text:
                sources = [Cited(None, source_of(each.text).look_for(claim, self._limit))]
            found = find(
                claim, sources or [Cited(None, None, "Its source has no address.")], self._limit
            )
            checked.append(found if each.id is None else {"id": each.id, **found})
        return checked


def _cited(item: Item, number: int) -> Cited:
    if not (page := item.page):
        return Cited(None, None, "The source was not read.")
    url, content = item.result.url, page.content
    if is_dead(item) or item.is_barred or not content:
        status = "not_found" if is_dead(item) else "refused" if item.is_barred else page.status
        return Cited(url, None, f"A source {_NOT_READ.get(status, 'could not be read')}.")
    if is_another_page(item):
        return Cited(url, None, "A site sent a front page in place of the source.")
    return Cited(url, page.seen.get(number), _unread_part(item, content))


def _unread_part(item: Item, content: Content) -> str | None:
    address = item.subject.address
    is_short = len(content.text) < _ABSTRACT_LENGTH
    if content.truncated:
        return "Only the first part of a source was read."
    if (content.evidence.scholarly and is_short) or (
        address and re.match(_ABSTRACT, address.canonical)
    ):
        return "A source shows only the abstract of a paper."
    if content.is_for_subscribers and is_short:
        return "A source may show only its opening without a subscription."
    return None


def _link_text(url: str) -> Iterator[Detail]:
    """A text fragment is `[before-,]start[,end][,-after]`."""
    for directive in url.partition(":~:")[2].split("&"):
        if directive.startswith("text="):
            parts = [p for p in directive[5:].split(",") if p and "-" not in (p[0], p[-1])]
            if (quoted := quotation(" … ".join(map(unquote, parts)))).quoted:
                yield quoted
