"""Why a result has its tier, as a short statement that an agent can repeat.

A reason is chosen from fixed wording, so it quotes nothing. It states what is known of the
publisher where that agrees with the tier, and says "Reads like" where wording alone decided.
"""

from sift.models.results import SearchResult
from sift.models.verdicts import TRUSTED_TIERS
from sift.publishers import wording
from sift.publishers.kinds import FAMILIES, publisher_kind
from sift.publishers.places import path_words, places_in
from sift.publishers.records import is_vouched_for, record_of
from sift.types import Tier
from sift.urls.address import Address, is_academic, is_government

UNSURE = "Unsure what kind of publisher this is"

_BY_RECORD: dict[Tier, dict[str | None, str]] = {
    "regulated_primary": {"court": "A court or legal publisher", "agency": "An official body"},
    "peer_reviewed": {"journal": "From a scholarly publisher or index"},
    "independent_editorial": {
        "newsroom": "An established newsroom",
        "local_news": "An established local newsroom",
        "fact_checker": "An established fact-checker",
        "magazine": "An established magazine",
        "trade_press": "An established trade publication",
        "testing_lab": "A publisher that tests the products it reviews",
        "reference": "An established reference site",
        "nonprofit": "An article from an established non-profit",
        "journal": "An article from a scholarly publisher",
        "university": "An article on a university's site",
    },
}
_BY_WORDING: dict[Tier, str] = {
    "regulated_primary": "Reads like an official document",
    "peer_reviewed": "Reads like a scholarly paper",
    "independent_editorial": "Reads like a news or reference article",
    "content_farm": "Reads like a page mass-produced for search traffic",
}
_GOVERNMENTS = {
    ".gov": "US government site",
    ".mil": "US military site",
    ".gov.uk": "UK government site",
    ".nhs.uk": "UK National Health Service site",
    ".europa.eu": "European Union site",
    ".int": "An intergovernmental body's site",
}
_BY_USERS = {
    "community": "On a community site, written by its users",
    "blog_host": "On a site where anyone can publish",
    "personal_site": "On a personal site",
}
_OWN_SITES = {
    "open_source_project": "An open-source project's own page",
    "online_tool": "An online tool's own page",
    "retailer": "A shop's own page",
}


def reason_for(tier: Tier, result: SearchResult) -> str:
    address = result.address
    assert address
    kind, sections = publisher_kind(address.host), places_in(address)
    ranks = wording.is_buying_list(f"{result.title} {path_words(address.segments)}")
    match tier:
        case _ if tier in TRUSTED_TIERS:
            return _publisher(tier, address) or _BY_WORDING[tier]
        case "vendor_primary":
            return _own_page(kind, sections, address)
        case "vendor_content_marketing":
            return _marketing(kind, sections, ranks)
        case "affiliate" if ranks:
            return "Reads like a buying list or offer that earns from referrals"
        case "affiliate":
            return "Reads like a review or directory that earns from referrals"
        case "ugc" if "forum" in sections:
            return "In a forum or community section"
        case "ugc":
            return _BY_USERS.get(kind, "Reads like a personal post or a discussion")
    return _BY_WORDING.get(tier, UNSURE)


def _publisher(tier: Tier, address: Address) -> str | None:
    host = address.host
    if not is_vouched_for(host):
        return None
    if is_government(host):
        if tier == "peer_reviewed":
            return "Reads like a scholarly paper, on a government site"
        named = (name for suffix, name in _GOVERNMENTS.items() if f".{host}".endswith(suffix))
        site = next(named, "Government site")
        return site if tier == "regulated_primary" else "An article on a public body's site"
    if is_academic(host) and record_of(host) not in _BY_RECORD[tier]:
        return f"{_BY_WORDING[tier]}, on an academic site"
    return _BY_RECORD[tier].get(record_of(host))


def _own_page(kind: str, sections: set[str], address: Address) -> str:
    if "documentation" in sections:
        return "In the site's own documentation or help pages"
    if not address.segments:
        return "A site's own home page"
    if kind in _OWN_SITES:
        return _OWN_SITES[kind]
    if FAMILIES.get(kind) == "a company":
        return "A company's own page"
    return "Reads like an organisation's page about itself or its products"


def _marketing(kind: str, sections: set[str], ranks: bool) -> str:
    if "sponsored" in sections:
        return "In a section for sponsors or partners"
    if "press_release" in sections or kind == "press_wire":
        return "A press release"
    if kind == "trade_association":
        return "From a trade or advocacy group"
    piece = "own list of picks" if ranks else "blog" if "blog" in sections else "article"
    if FAMILIES.get(kind) == "a company":
        return f"A company's {piece}"
    return f"Reads like an organisation's {piece if ranks else f'promotional {piece}'}"
