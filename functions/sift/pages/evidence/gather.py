"""A page's evidence, from the same parse as its text."""

import re

from selectolax.lexbor import LexborHTMLParser

from sift.models.evidence import Evidence, Markup
from sift.pages.evidence import notices, software
from sift.pages.evidence.links import read_links
from sift.pages.evidence.metadata import Metadata
from sift.pages.evidence.paid import sponsorship
from sift.pages.evidence.text import page_text, short_text, with_texts
from sift.publishers import wording
from sift.urls.address import Address

_MAX_HEADINGS = 200
_NOT_NAME = re.compile(r"[\W_]+")
_NAME_AFFIXES = re.compile(r"^(get|try|use|join|go)(?=.{4})|(?<=.{4})(hq|app|inc)$")
_ENTRY_OPENING = re.compile(r"^\W*(no\W*)?\d*\W*")
_BYLINE = "[rel=author], [itemprop=author], .byline, .author"


def gather_evidence(tree: LexborHTMLParser, address: Address) -> Evidence:
    """Takes the whole page with its hidden parts removed, and leaves the tree unchanged."""
    text, metadata, links = page_text(tree), Metadata.of(tree), read_links(tree, address)
    headings = [words for _, words in with_texts(tree.css("h2, h3, h4")[:_MAX_HEADINGS])]
    headline = " ".join(short_text(tree.css_first(tag)) for tag in ("title", "h1"))
    name = _site_name(address)
    ranks = wording.ranks_products(headline)
    assets = software.assets(tree)
    forum = software.forum(tree, metadata, text)
    sponsor = sponsorship(tree, text, metadata, address)
    return Evidence(
        paid_mark=sponsor == "paid",
        names_funder=sponsor == "funded",
        # Forum software marks its own footer link, and members' links, as sponsored.
        affiliate_links=len(links.affiliate if forum else links.affiliate | links.sponsored),
        commission_notice=notices.has_commission_notice(text),
        referral_links=len(links.referral),
        linked_sites=len(links.hosts),
        site_pages=frozenset(links.site_pages),
        ranks_products=ranks,
        ranks_itself=ranks and any(_is_entry_for(name, heading) for heading in headings),
        own_name_count=text.replace(" ", "").count(name) if len(name) > 2 else 0,
        forum_software=forum,
        shop_software=software.shop(assets, metadata),
        testing_method=any(map(wording.tells_of_testing, headings)),
        byline=metadata.names_author or tree.css_first(_BYLINE) is not None,
        scholarly=metadata.is_scholarly,
        doi=metadata.doi,
        pmid=metadata.pmid,
        pmcid=metadata.pmcid,
        citation_title=metadata.citation_title,
        markup=Markup(
            folders=tuple(links.folders),
            labels=tuple(links.labels),
            tools=(*software.hosts(assets, address), *metadata.kinds),
            ending=notices.small_print(text),
        ),
    )


def _site_name(address: Address) -> str:
    return _NAME_AFFIXES.sub("", _NOT_NAME.sub("", address.site.partition(".")[0]))


def _is_entry_for(name: str, heading: str) -> bool:
    """As in "1. Acme CRM: best overall". A bare name is more often the footer's."""
    entry = _ENTRY_OPENING.sub("", heading)
    numbered = any(map(str.isdigit, heading.removesuffix(entry)))
    is_named = len(name) > 2 and _NOT_NAME.sub("", entry).startswith(name)
    return is_named and (numbered or "best" in entry)
