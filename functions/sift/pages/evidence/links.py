"""Where a page's links lead: to affiliate networks, and to the rest of its own site."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from sift.pages.evidence.text import with_texts
from sift.urls.address import Address

_MAX_LINKS = 1200
_URL = re.compile(r"(?:(?:https?:)?//([^/?#]*))?([^?#]*)")
_NETWORK = re.compile(
    r"(^|\.)(amzn\.to|amzlink\.to|(sjv|pxf)\.io|(anrdoezrs|dpbolvw|7eer|evyy|ojrq|emjcd|zdbb)\.net"
    r"|(jdoqocy|kqzyfj|tkqlhce|skimresources|redirectingat|awin1|shareasale|linksynergy"
    r"|avantlink|pntra[cs]?|pntrs|gopjn|pjtra|pjatr|tradedoubler|webgains|partnerlinks"
    r"|viglink|flexlinkspro|go2cloud|valuecommerce|afi-b|clickbank|linkby)\.(com|io|org)"
    r"|cna\.st|zdcs\.link|rstyle\.me|geni\.us|shrsl\.com|prf\.hn|howl\.(me|link)|shop-links\.co"
    r"|sovrn\.co|fave\.co|tidd\.ly|grsm\.io|shopstyle\.it|liketk\.it|go\.shopmy\.us|tp\.(media|st)"
    r"|hop\.clickbank\.net|px\.a8\.net|af\.moshimo\.com|afl\.rakuten\.co\.jp|h\.accesstrade\.net"
    r"|rover\.ebay\.com|s\.click\.aliexpress\.com|link\.coupang\.com|partner\.bol\.com)$"
)
_TAGGED = re.compile(
    r"/c/\d+/\d+/\d+|/aff_c\b|/aff\.php|[?&](aff(iliate)?_?(id|code)?|a_aid|irclickid|fpr|tap_a"
    r"|campid|ascsubtag|utm_(medium|source)=affiliates?)(=|&|$)"
)
_AMAZON_TAG = re.compile(r"[?&;]tag=")
_REDIRECTOR = re.compile(
    r"/(go|goto|out|recommends?|refer|visit|aff|link|links|redirect|click|get|deal|offer)[/.]"
)
_REFERRAL = re.compile(r"[?&](referr?al\w*|partner_?(id)?|sub_?id\d?|clickid)=")
_FOLDER = re.compile(r"/(?:[a-z]{2}(?:[-_][a-z]{2})?/)?([a-z][a-z-]{1,23})(?:[/.]|$)")
# A kind of page, by the name of its path or the text of a link to it.
_SITE_PAGES = {
    "pricing": "pricing|plans|plans (and|&) pricing|preise|tarifs|precios|prezzi|料金",
    "demo": r"(\w+ ){0,3}demo|(contact|talk to) sales",
    "trial": r"(\w+ ){0,2}free trial|(try|start|sign up|get started)( it)?( for)? free",
    "quote": r"(get|request) (an? )?(free )?(quote|proposal|estimate)|(\w+ ){1,3}consultation",
    "services": "(our )?services|solutions|what we do|leistungen|servicios|servizi",
    "products": "(our )?products|features|produkte|produits|productos|prodotti",
    "cart": "(my |view |shopping )?(cart|basket)|warenkorb|panier|carrito|carrello|カート",
    "customers": "case studies|customers|customer stories|success stories|our work|testimonials",
    "blog": "blogs?",
    "donation": "donate( now)?|spenden|faire un don",
    "advertising": "advertise( with us)?|media kit|mediadaten",
    "disclosure": r"((affiliate|advertis\w+) )?disclosures?( policy)?|how we (make|earn) money",
}
_SITE_PAGE = re.compile("|".join(f"(?P<{kind}>{names})" for kind, names in _SITE_PAGES.items()))


@dataclass
class Links:
    """Links to other sites count once for each address."""

    affiliate: set[str] = field(default_factory=set)
    sponsored: set[str] = field(default_factory=set)
    referral: set[str] = field(default_factory=set)
    hosts: set[str] = field(default_factory=set)
    site_pages: set[str] = field(default_factory=set)
    folders: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)


def read_links(tree: LexborHTMLParser, address: Address) -> Links:
    links, site = Links(), f".{address.site}"
    folders, labels, own_labels = set(), set(), set()
    nodes = tree.css("a[href]")
    if len(nodes) > _MAX_LINKS:
        del nodes[_MAX_LINKS - 200 : -200]  # the footer says much about a site
    given = ((node.attrs, label) for node, label in with_texts(nodes))
    for href, rel, label in {(a.get("href"), a.get("rel") or "", label) for a, label in given}:
        url = (href or "")[:600].strip().lower()
        host, path = _host_and_path(url)
        if len(label) < 30:
            labels.add(label)
        if host and not f".{host}".endswith(site):
            _add_outward(links, url, host, rel)
        elif ("nofollow" in rel or "sponsored" in rel) and _is_redirector(host, path):
            links.affiliate.add(url)
        else:
            own_labels.add(label)
            if folder := _FOLDER.match(path):
                folders.add(folder[1])
    names = (own_labels & labels) | {folder.replace("-", " ") for folder in folders}
    links.site_pages = {str(m.lastgroup) for m in map(_SITE_PAGE.fullmatch, names) if m}
    links.folders, links.labels = sorted(folders), sorted(labels - {""})
    return links


def _host_and_path(url: str) -> tuple[str, str]:
    parts = _URL.match(url)
    assert parts  # every part of the pattern is optional
    return parts[1] or "", parts[2]


def _is_redirector(host: str, path: str) -> bool:
    return bool(_REDIRECTOR.match(path)) or host.startswith(("go.", "out.", "click.", "track."))


def _add_outward(links: Links, url: str, host: str, rel: str) -> None:
    links.hosts.add(host)
    tagged_for_amazon = "amazon." in host and _AMAZON_TAG.search(url)
    if tagged_for_amazon or _NETWORK.search(host) or _TAGGED.search(url):
        links.affiliate.add(url)
    elif "sponsored" in rel:
        links.sponsored.add(url)
    elif _REFERRAL.search(url) or ("nofollow" in rel and "utm_medium=" in url):
        links.referral.add(url)
