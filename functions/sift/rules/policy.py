"""Keep, tag or block."""

from typing import NamedTuple

from sift.models.items import Item
from sift.models.overrides import ACTIONS
from sift.rules.cautions import CAUTIONS
from sift.types import Action, CautionCode, CheckStatus, PolicyName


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
            own = action, f"the operator's override on {override.subject} says {override.action}"
            binding = [code for code in item.cautions if CAUTIONS[code].binds_overrides]
            return max(own, _by_policy(name, [], binding), key=lambda line: ACTIONS.index(line[0]))
        if name == "lenient":  # or a caller could undo the operator's correction of the tier
            action, line = policy_line("standard", item, check)
            return action, f"lenient does not apply to a tier that the operator set, and {line}"
    traits: list[str] = [item.verdict.tier]
    traits += ["mismatch"] * item.verdict.domain_content_mismatch + ["unchecked"] * (check != "ok")
    return _by_policy(name, traits, item.cautions)


def _by_policy(
    name: PolicyName, traits: list[str], cautions: list[CautionCode]
) -> tuple[Action, str]:
    grave = [code for code in cautions if CAUTIONS[code].action == "block" and name != "lenient"]
    if blocked := [*grave, *(trait for trait in traits if trait in POLICIES[name].block)]:
        return "block", f"the {name} policy blocks {blocked[0]}"
    if tagged := [*(trait for trait in traits if trait in POLICIES[name].tag), *cautions]:
        return "tag", f"the {name} policy tags {tagged[0]}"
    return "keep", f"the {name} policy neither blocks nor tags {''.join(traits[:1])}"
