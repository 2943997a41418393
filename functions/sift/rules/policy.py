"""Keep, tag or block."""

from typing import NamedTuple

from sift.models.items import Item
from sift.models.safety import SafetyCheck
from sift.models.verdicts import Action, PolicyName


class Policy(NamedTuple):
    block: set[str]
    tag: set[str]


# Besides tiers and cautions, "flagged" is a safety hit, and "unchecked" a safety check that is not
# ok. Every caution that does not block tags.
POLICIES: dict[PolicyName, Policy] = {
    "lenient": Policy(
        block={"flagged"},
        tag={"affiliate", "content_farm", "vendor_content_marketing", "unknown", "mismatch"},
    ),
    "standard": Policy(
        block={"flagged", "retracted", "affiliate", "content_farm"},
        tag={"vendor_content_marketing", "unknown", "mismatch"},
    ),
    "strict": Policy(
        block={
            "flagged",
            "retracted",
            "affiliate",
            "content_farm",
            "vendor_content_marketing",
            "mismatch",
        },
        tag={"ugc", "unknown", "unchecked"},
    ),
}


def recommend(name: PolicyName, item: Item, check: SafetyCheck) -> Action:
    facts = {
        item.verdict.tier: True,
        "flagged": item.flag is not None,
        "mismatch": item.verdict.domain_content_mismatch,
        "unchecked": check != "ok",
    }
    traits = {trait for trait, holds in facts.items() if holds} | set(item.cautions)
    policy = POLICIES[name]
    if traits & policy.block:
        return "block"
    return "tag" if item.cautions or traits & policy.tag else "keep"
