"""A page's evidence, from the same parse as its text."""

import re

from selectolax.lexbor import LexborHTMLParser

from sift.models.evidence import Evidence, Markup
from sift.pages.declarations import Declarations
from sift.pages.evidence import notices, software
from sift.pages.evidence.links import read_links
from sift.pages.evidence.paid import sponsorship
from sift.pages.evidence.text import page_text, short_text, with_texts
from sift.publishers import wording
from sift.text.plain import plain_line
from sift.urls.address import Address

_MAX_HEADINGS = 200
_NOT_NAME = re.compile(r"[\W_]+")
_NAME_AFFIXES = re.compile(r"^(get|try|use|join|go)(?=.{4})|(?<=.{4})(hq|app|inc)$")
_ENTRY_OPENING = re.compile(r"^\W*(no\W*)?\d*\W*")
_DOI = r'10\.\d{4,9}/[^\s"]{1,200}'
_DOI_TAGS = ("citation_doi", "prism.doi", "bepress_citation_doi", "dc.identifier", "doi")
_AUTHOR_TAGS = ("author", "article:author", "citation_author", "dc.creator")
_BYLINE = "[rel=author], [itemprop=author], .byline, .author"


def gather_evidence(tree: LexborHTMLParser, declared: Declarations, address: Address) -> Evidence:
    """Takes the whole page with its hidden parts removed, and leaves the tree unchanged."""
    text, links = page_text(tree), read_links(tree, address)
    headings = [words for _, words in with_texts(tree.css("h2, h3, h4")[:_MAX_HEADINGS])]
    headline = " ".join(short_text(tree.css_first(tag)) for tag in ("title", "h1"))
    name = _site_name(address)
    ranks = wording.ranks_products(headline)
    assets = software.assets(tree)
    makers = [value.lower() for value in declared.values("generator")]
    forum = software.forum(tree, " ".join(makers), text)
    doi, pmid = declared.first(_DOI, *_DOI_TAGS), declared.first("^[0-9]{1,9}$", "citation_pmid")
    titles = declared.values("citation_title", "bepress_citation_title", "eprints.title")
    pmcid = declared.first("(?i)^(pmc)?[0-9]{1,9}$", "citation_pmcid")
    sponsor = sponsorship(tree, text, declared, address, bool(doi or pmid or titles))
    kinds = {*(f"@{name}" for name in declared.types), *(maker.split()[0] for maker in makers)}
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
        shop_software=software.shop(" ".join([assets, *makers])),
        testing_method=any(map(wording.tells_of_testing, headings)),
        byline=bool(declared.values(*_AUTHOR_TAGS) or tree.css_first(_BYLINE)),
        scholarly=bool(doi or pmid or titles),
        doi=doi,
        pmid=pmid,
        pmcid=pmcid and "PMC" + pmcid.upper().removeprefix("PMC"),
        citation_title=plain_line(titles[0], 300) if titles else None,
        markup=Markup(
            folders=tuple(links.folders),
            labels=tuple(links.labels),
            tools=(*software.hosts(assets, address), *sorted(kinds)[:60]),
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
