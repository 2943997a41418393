"""From the page model's probabilities to a tier, within what the evidence allows."""

from collections.abc import Sequence

from sift.judges.embedded.model import LEARNED_TIERS
from sift.judges.embedded.page_model import PageThresholds
from sift.models.evidence import Evidence
from sift.models.verdicts import TRUSTED_TIERS
from sift.types import Tier

_MARKED = 0.9  # the confidence in a tier that follows from a mark on the page


def page_tier(
    chances: Sequence[float], evidence: Evidence, known_publisher: bool, needed: PageThresholds
) -> tuple[Tier, float]:
    chance = dict(zip(LEARNED_TIERS, chances, strict=True))
    if evidence.is_paid_for_referrals and chance["affiliate"] >= needed.affiliate:
        return "affiliate", chance["affiliate"]
    if chance["content_farm"] >= needed.content_farm:
        return "content_farm", chance["content_farm"]
    if evidence.paid_mark:
        ranks_for_pay = evidence.ranks_products and evidence.earns_commission
        return "affiliate" if ranks_for_pay else "vendor_content_marketing", _MARKED
    if evidence.sells_what_it_ranks and not known_publisher:
        return "vendor_content_marketing", max(chance["vendor_content_marketing"], _MARKED)
    tier = max(chance, key=chance.__getitem__)
    unproven = tier in ("affiliate", "content_farm")
    barred = tier in TRUSTED_TIERS and _bars_trust(evidence, tier, known_publisher)
    return "unknown" if unproven or barred or chance[tier] < needed.answer else tier, chance[tier]


def _bars_trust(evidence: Evidence, tier: Tier, known_publisher: bool) -> bool:
    if evidence.names_funder and tier != "peer_reviewed":
        return True
    sells = evidence.shop_software or (evidence.ranks_products and evidence.earns_commission)
    return bool(sells) and not known_publisher
