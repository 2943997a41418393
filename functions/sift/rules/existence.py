"""Whether the page that was asked for is there."""

import re

from sift.models.items import Item
from sift.urls.address import Address, parse_url
from sift.urls.links import unwrap

_PLACEHOLDER = r"example\.(com|org|net|edu)|(your|my)-?(domain|website|site)\.com"
# Segments that name no page of their own: a language, an index file, or a page's other form.
_FILLER = (
    r"[a-z]{2}([-_][a-z]{2,4})?|(index|default|home(page)?|overview|welcome)(\.\w+)?|amp|print|main"
)
_FRONT = (
    r"(news(room)?|blogs?|articles?|archives?|publications|press|search|sitemap"
    r"|(error-?)?404|errors?|(page-?)?not-?found)(\.\w+)?"
)
_NAMES_A_PAGE = r"[?&](p|page|title|\w*id)=(?!404)\w"
_SECTION = r"(19|20)\d\d|(?!.*\d{3})[^-]+(-[^-]+){0,3}"  # and not a page's number, or its slug


def is_dead(item: Item) -> bool:
    if not (page := item.page):
        return False
    address = item.subject.address
    if address and re.fullmatch(_PLACEHOLDER, address.host):
        return not (page.content and address.segments)
    return page.status == "not_found"


def is_another_page(item: Item) -> bool:
    """Many sites answer an address that they do not have with a front page."""
    asked = (
        item.result.address
        if item.link.is_archive
        else parse_url(item.target_url or item.result.url)
    )
    if not item.page or not asked or item.page.status == "not_found" or _is_short_link(asked):
        return False
    final_url, content = item.page.final_url, item.page.content
    if (given := parse_url(final_url or "")) and _is_front_for(asked, given):
        return True
    if not content or not content.canonical:
        return False
    # Some sites give every page the home page's address, so the text must be on something else too.
    own = parse_url(content.canonical)
    subject = re.findall(r"[a-z]{4,}", "".join(_places(asked)[-1:]))
    opening = f"{content.title} {content.text[:5000]}".lower()
    is_absent = len(subject) > 1 and 2 * sum(word in opening for word in subject) < len(subject)
    return bool(own and own.site == asked.site and not _places(own) and is_absent)


def _is_short_link(address: Address) -> bool:
    """It stands for wherever it leads, even a home page."""
    return (
        address.site in ("doi.org", "handle.net", "purl.org") or unwrap(address.canonical).is_hidden
    )


def _is_front_for(asked: Address, given: Address) -> bool:
    wanted, got = _places(asked), _places(given)
    if re.search(_NAMES_A_PAGE, given.canonical):
        return False
    if not wanted:
        return not got and bool(re.search(_NAMES_A_PAGE, asked.canonical))
    if not got:  # but /radon may rightly lead to radon.example
        return given.host == asked.host or wanted[-1].replace("-", "") not in given.host
    if wanted[-1].partition(".")[0] in "/".join(got):
        return False
    is_section = got == wanted[: len(got)] and re.fullmatch(_SECTION, got[-1])
    return bool(is_section or re.fullmatch(_FRONT, got[-1]))


def _places(address: Address) -> list[str]:
    return [segment for segment in address.segments if not re.fullmatch(_FILLER, segment)]
