"""What is typical of each tier, for judges that decide the tier alone."""

from sift.models.verdicts import Verdict
from sift.types import Intent, Standards, Tier

# editorial standards, commercial intent, self-promoting, third party
TYPICAL_AXES: dict[Tier, tuple[Standards, Intent, bool, bool]] = {
    "regulated_primary": ("high", "none", False, False),
    "peer_reviewed": ("high", "none", False, True),
    "independent_editorial": ("medium", "low", False, True),
    "vendor_primary": ("medium", "high", True, False),
    "vendor_content_marketing": ("medium", "high", True, False),
    "affiliate": ("low", "high", False, True),
    "content_farm": ("low", "medium", False, True),
    "ugc": ("low", "none", False, True),
    "unknown": ("unknown", "none", False, False),
}


def typical_verdict(tier: Tier, confidence: float, reason: str, **overrides: object) -> Verdict:
    names = ("editorial_standards", "commercial_intent", "self_promoting", "third_party")
    axes = dict(zip(names, TYPICAL_AXES[tier], strict=True), domain_content_mismatch=False)
    given = {"tier": tier, "confidence": confidence, "reason": reason}
    return Verdict.model_validate(axes | given | overrides)
