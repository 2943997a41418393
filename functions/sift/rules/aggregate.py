"""What a list of results amounts to."""

import math
from collections import Counter
from collections.abc import Sequence

from sift.models.items import Item
from sift.models.verdicts import TIERS
from sift.types import Aggregate

_STANDARDS_SCORES = {"high": 1.0, "medium": 0.5, "low": 0.0}


def aggregate(items: Sequence[Item]) -> Aggregate:
    counts = Counter(item.verdict.tier for item in items)
    total = len(items) or 1
    vendors = counts["vendor_primary"] + counts["vendor_content_marketing"]
    scores = [
        _STANDARDS_SCORES[item.verdict.editorial_standards]
        for item in items
        if item.verdict.editorial_standards != "unknown"
    ]
    return Aggregate(
        tier_distribution={tier: counts[tier] for tier in TIERS},
        mean_authoritative_weight=round(sum(item.weight for item in items) / total, 3),
        diversity_entropy=round(sum(n / total * math.log2(total / n) for n in counts.values()), 3),
        vendor_dominance_ratio=round(vendors / total, 3),
        mean_editorial_standards=round(sum(scores) / len(scores), 3) if scores else None,
    )
