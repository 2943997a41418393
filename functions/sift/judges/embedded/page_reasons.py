"""Why a page that was read has its tier: what was seen on it, or else the snippet's reason."""

from sift.judges.embedded.reasons import reason_for
from sift.models.evidence import Evidence, counted
from sift.models.results import SearchResult
from sift.models.verdicts import MAX_REASON_LENGTH
from sift.publishers.places import places_in
from sift.types import Tier
from sift.urls.address import Address


def page_reason(tier: Tier, result: SearchResult) -> str:
    assert result.content and result.address
    evidence = result.content.evidence
    earnings = _earnings(evidence)
    if tier == "affiliate":
        return earnings[:1].upper() + earnings[1:]
    reason = _what_was_seen(tier, evidence, result.address) or reason_for(tier, result)
    longer = f"{reason}; has {earnings}"
    return longer if evidence.earns_commission and len(longer) <= MAX_REASON_LENGTH else reason


def _earnings(evidence: Evidence) -> str:
    links = counted(evidence.affiliate_links, "affiliate link")
    notice = "a commission notice" if evidence.commission_notice else ""
    tracked = counted(evidence.referral_links, "tracked referral link")
    return " and ".join(filter(None, (links, notice))) or f"{tracked} to other sites"


def _what_was_seen(tier: Tier, evidence: Evidence, address: Address) -> str | None:
    sections, site = places_in(address), _selling_site(evidence)
    match tier:
        case "vendor_content_marketing" if evidence.paid_mark:
            return "Marked as paid content"
        case "vendor_content_marketing" if evidence.sells_what_it_ranks:
            return "Ranks products in a market where it sells"
        case "vendor_content_marketing" if site:
            return f"A company's {'blog' if 'blog' in sections else 'article'}, on {site}"
        case "vendor_primary" if site and "documentation" not in sections:
            return f"An organisation's own page, on {site}"
        case "ugc" if evidence.forum_software:
            return "A forum thread" if address.segments else "A forum"
        case "peer_reviewed" if evidence.scholarly:
            return "Reads like a scholarly paper, with citation metadata"
        case "unknown" if evidence.ranks_products and not evidence.earns_commission:
            return "Unsure: may rank products, but shows no affiliate link or notice"
    return None


def _selling_site(evidence: Evidence) -> str | None:
    if evidence.shop_software:
        return "a site that runs a shop"
    pages = evidence.selling_pages[:2]
    return f"a site with {' and '.join(pages)} pages" if pages else None
