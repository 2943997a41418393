"""Why a page that was read has its tier: what was seen, in sift's own words."""

from sift.models.evidence import Evidence, counted
from sift.models.verdicts import MAX_REASON_LENGTH, Tier
from sift.parsing.urls import Address
from sift.publishers.kinds import FAMILIES, publisher_kind
from sift.publishers.places import places

_EDITED = {
    "newsroom": "From a known newsroom",
    "trade_press": "From a known trade publication",
    "consumer_magazine": "From a known magazine",
    "testing_lab": "From a publisher known to test products",
    "reference_work": "From a known reference site",
    "nonprofit": "From a known non-profit",
    "university": "From a university's site",
    "academic_host": "From an academic site",
}
_OFFICIAL = {"government_host": "On a government site", "public_body": "From a known public body"}
_BY_USERS = {
    "community": "On a known community site",
    "blog_host": "On a site where anyone can publish",
    "personal_site": "On a known personal site",
}


def page_reason(tier: Tier, evidence: Evidence, address: Address) -> str:
    earnings = _earnings(evidence)
    if tier == "affiliate":
        return earnings[:1].upper() + earnings[1:]
    reason = _what_it_is(tier, evidence, address)
    longer = f"{reason}; has {earnings}"
    return longer if evidence.earns_commission and len(longer) <= MAX_REASON_LENGTH else reason


def _earnings(evidence: Evidence) -> str:
    links = counted(evidence.affiliate_links, "affiliate link")
    notice = "a commission notice" if evidence.commission_notice else ""
    tracked = counted(evidence.referral_links, "tracked referral link")
    return " and ".join(filter(None, (links, notice))) or f"{tracked} to other sites"


def _what_it_is(tier: Tier, evidence: Evidence, address: Address) -> str:
    kind = publisher_kind(address.host)
    match tier:
        case "vendor_content_marketing":
            return _marketing(evidence, address)
        case "vendor_primary":
            return _own_page(evidence, address)
        case "ugc" if evidence.forum_software:
            return "A forum thread" if address.segments else "A forum"
        case "ugc":
            return _BY_USERS.get(kind, "Reads like a personal post or a discussion")
        case "independent_editorial":
            return _EDITED.get(kind, "Reads like a news or reference article")
        case "regulated_primary":
            return _OFFICIAL.get(kind, "Reads like an official document")
        case "peer_reviewed":
            cited = ", with citation metadata" if evidence.scholarly else ""
            return f"Reads like a scholarly paper{cited}"
        case "content_farm":
            return "Reads like a page mass-produced for search traffic"
    if evidence.ranks_products and not evidence.earns_commission:
        return "Unsure: may rank products, but shows no affiliate link or notice"
    return "Unsure what kind of publisher this is"


def _marketing(evidence: Evidence, address: Address) -> str:
    if evidence.paid_mark:
        return "Marked as paid content"
    if evidence.sells_what_it_ranks:
        return "Ranks products in a market where it sells"
    is_blog = "blog" in places([*address.subdomains, *address.segments])
    if site := _selling_site(evidence, address):
        return f"A company's {'blog' if is_blog else 'article'}, on {site}"
    return f"Reads like an organisation's promotional {'blog' if is_blog else 'article'}"


def _own_page(evidence: Evidence, address: Address) -> str:
    if "documentation" in places([*address.subdomains, *address.segments]):
        return "In the site's own documentation or help pages"
    if site := _selling_site(evidence, address):
        return f"An organisation's own page, on {site}"
    return "Reads like an organisation's page about itself or its products"


def _selling_site(evidence: Evidence, address: Address) -> str | None:
    if evidence.shop_software:
        return "a site that runs a shop"
    if pages := evidence.selling_pages[:2]:
        return f"a site with {' and '.join(pages)} pages"
    is_company = FAMILIES.get(publisher_kind(address.host)) == "a company"
    return "a known business's site" if is_company else None
