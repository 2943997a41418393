"""The identify stage: a link through a redirector or an archive stands for its target."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sift.models.items import Item, ReadAttempt
from sift.models.results import SearchResult, read_result
from sift.urls.address import parse_url
from sift.urls.links import Link, unwrap

# A redirect to such a host says nothing about whose page lies behind it.
_SIGN_IN = re.compile(r"(consent|guce|accounts?|login|auth|idp|sso)\.")
_BARE_DOMAIN = re.compile(r"([\w-]+\.)+[^\W\d_]{2,}")


def identify(results: Sequence[SearchResult], first_rank: int = 1) -> list[Item]:
    items = [Item(rank, result) for rank, result in enumerate(results, start=first_rank)]
    for item in items:
        item.link = unwrap(item.result.url) if item.result.address else item.link
        item.target_url = item.link.target
        item.subject = _behind(item.link, item.result)
    return items


def identify_page(item: Item, page: ReadAttempt) -> None:
    """A page is judged where it turned out to be. One that was not read keeps its snippet."""
    link = unwrap(page.final_url or "")
    final = _behind(link, read_result(page.final_url))
    given = None if item.link.is_hidden else item.subject.address
    same_site = given and final.address and given.site == final.address.site
    signs_in = final.address and _SIGN_IN.match(final.address.host)
    if page.final_url and (page.status in ("read", "refused") or not (same_site or signs_in)):
        snippet = item.result if same_site or not page.content else final
        item.subject = replace(snippet, url=final.url, address=final.address)
        item.link = item.link._replace(is_hidden=link.is_hidden)
    if page.content:
        item.subject = item.subject.as_read(page.content)


def _behind(link: Link, result: SearchResult) -> SearchResult:
    """The result at the link's target. With no known target it has no address, and so no tier."""
    if link.target:
        return replace(result, url=link.target, address=parse_url(link.target))
    if not link.is_hidden:
        return result
    if _BARE_DOMAIN.fullmatch(result.title):
        # Only the name is kept: a stranger's words must not be cached as that site's home page.
        return read_result({"url": f"https://{result.title.lower()}/", "title": result.title})
    return replace(result, address=None)
