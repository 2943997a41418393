"""The embedded judge's opinion of a page that was read."""

from collections.abc import Sequence

from sift.judges.embedded.features import extract
from sift.judges.embedded.model import LEARNED_TIERS, LinearModel
from sift.judges.embedded.page_features import page_features
from sift.judges.embedded.page_model import PageModel, PageThresholds
from sift.judges.embedded.page_reasons import page_reason
from sift.judges.embedded.withholding import TESTED_CONFIDENCE, is_tested_list
from sift.models.evidence import Evidence
from sift.models.results import SearchResult
from sift.models.verdicts import TRUSTED_TIERS
from sift.publishers.kinds import FAMILIES, publisher_kind
from sift.types import Tier

_PAPER = LEARNED_TIERS.index("peer_reviewed")
_SURE = 0.9
_CLOSE_SECOND = 0.15
_MARKED = 0.9  # the confidence in a tier that follows from a mark on the page
_EDITORS = ("a publisher", "an institution", "testing_lab", "nonprofit", "scholarly_publisher")


def judge_page(
    result: SearchResult, snippets: LinearModel, pages: PageModel
) -> tuple[Tier, float, str]:
    """The tier, its probability and the reason."""
    assert result.content and result.address
    evidence, features = result.content.evidence, extract(result)
    chances = snippets.chances(features)
    kind = publisher_kind(result.address.host)
    known = FAMILIES.get(kind, kind) in _EDITORS
    # The page model is skipped for PDFs, plain text and journals' papers: it saw too few.
    is_paper = known and chances[_PAPER] >= _SURE and not evidence.earns_commission
    if evidence.markup and not is_paper:
        chances = pages.chances(page_features(result, features), chances)
    tier, probability = page_tier(chances, evidence, known, pages.header.thresholds)
    if tier == "affiliate" and not evidence.paid_mark and is_tested_list(result):
        tier, probability = "independent_editorial", TESTED_CONFIDENCE
    return tier, probability, page_reason(tier, result)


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
    # These tiers are kept, so junk mistaken for them would get no tag.
    may_be_junk = chance["affiliate"] + chance["content_farm"] >= _CLOSE_SECOND
    is_kept = tier in ("vendor_primary", "ugc")
    unproven = tier in ("affiliate", "content_farm") or (is_kept and may_be_junk)
    barred = tier in TRUSTED_TIERS and _bars_trust(evidence, tier, known_publisher)
    return "unknown" if unproven or barred or chance[tier] < needed.answer else tier, chance[tier]


def _bars_trust(evidence: Evidence, tier: Tier, known_publisher: bool) -> bool:
    if evidence.names_funder and tier != "peer_reviewed":
        return True
    sells = evidence.shop_software or (evidence.ranks_products and evidence.earns_commission)
    return bool(sells) and not known_publisher
