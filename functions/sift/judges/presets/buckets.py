"""The verdict that each section of the presets stands for."""

from dataclasses import dataclass

from sift.models.verdicts import PREPRINT, Verdict
from sift.publishers.places import PAID_PLACES
from sift.rules.axes import typical_verdict
from sift.types import Intent, Standards, Tier

STEP_ASIDE = "step_aside"
CONFIDENCE = 0.98  # the accuracy that shipped presets are held to

_OFF_DESK = PAID_PLACES | {"forum"}
_SHOP_FRONT = frozenset({"sponsored", "blog", "advice", "forum"})


@dataclass(frozen=True)
class Bucket:
    tier: Tier
    standards: Standards
    intent: Intent
    reason: str
    # The kinds of place in a path (see places.txt) where it steps aside. Empty for hosts whose
    # paths are named by users, such as /r/deals.
    leaves_paths: frozenset[str] = frozenset()
    tests_products: bool = False
    # Its pages are named by their subject, so /wiki/Coupon and "Poker" are no cause for doubt.
    names_subjects: bool = False

    def verdict(self) -> Verdict:
        return typical_verdict(
            self.tier,
            CONFIDENCE,
            self.reason,
            editorial_standards=self.standards,
            commercial_intent=self.intent,
        )


_EDITED: Tier = "independent_editorial"
BUCKETS = {
    "editorial": Bucket(_EDITED, "high", "low", "A newsroom or magazine", _OFF_DESK),
    "product_testing": Bucket(
        _EDITED,
        "high",
        "low",
        "A publisher that tests the products it reviews",
        _OFF_DESK,
        tests_products=True,
    ),
    "edited_reference": Bucket(
        _EDITED, "medium", "low", "An edited reference or research publisher", _OFF_DESK
    ),
    "encyclopedic": Bucket(
        _EDITED, "medium", "none", "Encyclopedia or dictionary", PAID_PLACES, names_subjects=True
    ),
    "journal": Bucket("peer_reviewed", "high", "none", "Scholarly publisher or index", PAID_PLACES),
    "academic_preprint": Bucket("peer_reviewed", "medium", "none", PREPRINT),
    "official": Bucket(
        "regulated_primary", "high", "none", "Standards or public body", PAID_PLACES
    ),
    "reference_docs": Bucket(
        "vendor_primary", "high", "low", "Official documentation", frozenset({"blog"})
    ),
    "dev_platform": Bucket("vendor_primary", "medium", "none", "A project's own repository"),
    "dev_discussion": Bucket("ugc", "low", "none", "Issue, discussion or gist"),
    "marketplace": Bucket("vendor_primary", "low", "high", "Shop or booking listing", _SHOP_FRONT),
    "vendor_site": Bucket("vendor_primary", "medium", "high", "A company's own site", _SHOP_FRONT),
    "vendor_blog": Bucket("vendor_content_marketing", "medium", "high", "A company's marketing"),
    "ugc_community": Bucket("ugc", "low", "none", "Community site: written by its users"),
    "video_ugc": Bucket("ugc", "low", "low", "Video platform: uploaded by its users"),
}
