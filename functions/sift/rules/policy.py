"""Keep, tag or block."""

from typing import NamedTuple

from sift.models.items import Item
from sift.rules.cautions import CAUTIONS
from sift.types import Action, CheckStatus, PolicyName


class Policy(NamedTuple):
    block: set[str]
    tag: set[str]


# Besides tiers, "mismatch" is content foreign to its host, and "unchecked" a safety check that is
# not ok. A caution's action is in the table of cautions.
POLICIES: dict[PolicyName, Policy] = {
    "lenient": Policy(
        block=set(),
        tag={"affiliate", "content_farm", "vendor_content_marketing", "unknown", "mismatch"},
    ),
    "standard": Policy(
        block={"affiliate", "content_farm"},
        tag={"vendor_content_marketing", "unknown", "mismatch"},
    ),
    "strict": Policy(
        block={"affiliate", "content_farm", "vendor_content_marketing", "mismatch"},
        tag={"ugc", "unknown", "unchecked"},
    ),
}


def recommend(name: PolicyName, item: Item, check: CheckStatus) -> Action:
    return policy_line(name, item, check)[0]


def policy_line(name: PolicyName, item: Item, check: CheckStatus) -> tuple[Action, str]:
    """The action, and in words the rule that gave it."""
    if item.flag:
        return "block", "a safety flag blocks under every policy"
    if override := item.override:
        if override.action:
            action: Action = "block" if override.action == "hide" else override.action
            return action, f"the operator's override on {override.subject} says {override.action}"
        if name == "lenient":  # or a caller could undo the operator's correction of the tier
            action, line = policy_line("standard", item, check)
            return action, f"lenient does not apply to a tier that the operator set, and {line}"
    traits = [
        item.verdict.tier,
        *item.cautions,
        *["mismatch"] * item.verdict.domain_content_mismatch,
        *["unchecked"] * (check != "ok"),
    ]
    grave = [c for c in item.cautions if CAUTIONS[c].action == "block" and name != "lenient"]
    if blocked := [trait for trait in traits if trait in POLICIES[name].block or trait in grave]:
        return "block", f"the {name} policy blocks {blocked[0]}"
    if tagged := [t for t in traits if t in POLICIES[name].tag or t in item.cautions]:
        return "tag", f"the {name} policy tags {tagged[0]}"
    return "keep", f"the {name} policy neither blocks nor tags {item.verdict.tier}"
