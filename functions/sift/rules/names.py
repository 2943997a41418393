"""The short names by which people are shown the tiers."""

from sift.models.items import Item
from sift.types import Tier

TIER_NAMES: dict[Tier, str] = {
    "regulated_primary": "regulated",
    "peer_reviewed": "peer-reviewed",
    "independent_editorial": "editorial",
    "vendor_primary": "vendor",
    "vendor_content_marketing": "marketing",
    "affiliate": "affiliate",
    "content_farm": "farm",
    "ugc": "ugc",
    "unknown": "unknown",
}


def name_of(item: Item) -> str:
    """Its tier's name, unless that would mislead."""
    if "satire" in item.cautions:
        return "satire"
    return "preprint" if item.is_preprint else TIER_NAMES[item.verdict.tier]
