"""How many logged results an override would have changed, by the rules that requests use."""

from collections import ChainMap, Counter
from dataclasses import dataclass, field
from typing import Any

from sift.judges.cascade import by_override
from sift.manage.reports.activity import results_under
from sift.manage.reports.catalog import Log
from sift.models.items import Item
from sift.models.overrides import Override
from sift.models.results import read_result
from sift.models.verdicts import TIERS, Decision
from sift.rules.axes import typical_verdict
from sift.rules.cautions import CAUTIONS, cautions
from sift.rules.limits import within_limits
from sift.rules.overrides import Overrides
from sift.rules.policy import POLICIES, recommend
from sift.types import PolicyName

_MOST_GROUPS = 2000


@dataclass
class Impact:
    is_whole: bool
    covered: int = 0
    # By the action and tier before, and then after.
    changes: Counter[tuple[str, str, str, str]] = field(default_factory=Counter)
    prevailing: Counter[Override] = field(default_factory=Counter)  # others that outrank it
    without_address: int = 0  # on its host, but the log cannot show whether under its path


def impact_of(override: Override, stored: dict[str, str], log: Log, since: str) -> Impact:
    groups = results_under(log, since, override, _MOST_GROUPS)
    impact, alone = Impact(len(groups) < _MOST_GROUPS), Overrides({override.key: override.value})
    with_the_rest = Overrides(ChainMap({override.key: override.value}, stored))
    for group in (group for group in groups if group["tier"] in TIERS):
        item, applied = _replayed(group, with_the_rest)
        if "/" in override.subject and not group["address"]:
            impact.without_address += group["results"]
        elif override in applied:
            impact.covered += group["results"]
            before, after = (
                (group["action"], group["tier"]),
                (_action(group, item), item.verdict.tier),
            )
            impact.changes.update({(*before, *after): group["results"]} if before != after else {})
        elif applied and _replayed(group, alone)[1]:
            impact.prevailing[applied[0]] += group["results"]
    return impact


def _replayed(group: dict[str, Any], overrides: Overrides) -> tuple[Item, list[Override]]:
    """The result as these overrides would have left it, and those of them that applied."""
    item = Item(1, read_result(group["address"] or f"https://{group['domain']}/"))
    overrides.apply_to_addresses([item], group["caller"])
    own, codes = item.override, set(group["cautions"].split())
    if chosen := by_override(item):
        item.decision = within_limits(chosen, item.subject)
        codes = (codes - {"unverified_publisher"}) | set(cautions(item))
    else:
        logged = typical_verdict(
            group["tier"], 1, "", domain_content_mismatch=bool(group["mismatch"])
        )
        item.decision = Decision(logged, "override", [])
    item.cautions = [code for code in CAUTIONS if code in codes]
    overrides.apply_to_tiers([item], group["caller"])
    return item, [each for each in (own, item.override) if each]


def _action(group: dict[str, Any], item: Item) -> str:
    if item.is_hidden or group["threat"]:
        return "hide" if item.is_hidden else "block"
    policy: PolicyName = group["policy"] if group["policy"] in POLICIES else "standard"
    return recommend(policy, item, group["safety_check"])
