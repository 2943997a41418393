"""The authoritative weight. Code computes it, so no model and no snippet can choose it."""

import math
from collections.abc import Sequence

from sift.models.verdicts import Verdict
from sift.rules.cautions import CAUTIONS
from sift.types import CautionCode, Standards, Tier
from sift.urls.address import Address, is_institution

TIER_WEIGHTS: dict[Tier, float] = {
    "regulated_primary": 0.96,
    "peer_reviewed": 0.90,
    "independent_editorial": 0.857,  # a trusted brand's preset then weighs 0.85
    "vendor_primary": 0.62,
    "ugc": 0.42,
    "vendor_content_marketing": 0.28,
    "affiliate": 0.16,
    "content_farm": 0.06,
}
STANDARDS_FACTORS: dict[Standards, float] = {"high": 1, "medium": 0.9, "unknown": 0.85, "low": 0.8}
MISMATCH_FACTOR = 0.4
UNKNOWN_WEIGHT = 0.15
UNKNOWN_INSTITUTION_WEIGHT = 0.40


def authoritative_weight(
    verdict: Verdict, address: Address | None, cautions: Sequence[CautionCode] = ()
) -> float:
    if verdict.tier == "unknown":
        institution = address is not None and is_institution(address.host)
        weight = UNKNOWN_INSTITUTION_WEIGHT if institution else UNKNOWN_WEIGHT
    else:
        weight = TIER_WEIGHTS[verdict.tier] * STANDARDS_FACTORS[verdict.editorial_standards]
        weight *= 0.6 + 0.4 * verdict.confidence
    weight *= math.prod(CAUTIONS[code].factor for code in cautions)
    return round(weight * (MISMATCH_FACTOR if verdict.domain_content_mismatch else 1), 3)
