"""How many logged results an override would have changed, by the rules that requests use."""

from collections import ChainMap, Counter
from typing import Any, NamedTuple

from sift.manage.reports.activity import results_under
from sift.manage.reports.catalog import Log
from sift.models.items import Item
from sift.models.overrides import Override
from sift.models.results import read_result
from sift.models.verdicts import Decision
from sift.rules.axes import typical_verdict
from sift.rules.cautions import CAUTIONS
from sift.rules.overrides import Overrides
from sift.rules.policy import recommend

_MOST_GROUPS = 3000


class Impact(NamedTuple):
    covered: int
    changes: Counter[tuple[str, str, str, str]]  # the action and tier before, and then after
    without_address: int  # on the subject's host, but the log cannot show whether under its path
    is_whole: bool


def impact_of(override: Override, stored: dict[str, str], log: Log, since: str) -> Impact:
    overrides = Overrides(ChainMap({override.key: override.value}, stored))
    groups = results_under(log, since, override, _MOST_GROUPS)
    covered, changes, without_address = 0, Counter[tuple[str, str, str, str]](), 0
    for group in groups:
        if "/" in override.subject and not group["address"]:
            without_address += group["results"]
        elif after := _outcome(group, override, overrides):
            covered += group["results"]
            if after != (before := (group["action"], group["tier"])):
                changes[(*before, *after)] += group["results"]
    return Impact(covered, changes, without_address, len(groups) < _MOST_GROUPS)


def _outcome(group: dict[str, Any], override: Override, all_: Overrides) -> tuple[str, str] | None:
    """The action and tier under the standard policy, or None if another override prevails."""
    item = Item(1, read_result(group["address"] or f"https://{group['domain']}/"))
    all_.apply_to_addresses([item], group["caller"])
    own = item.override
    tier = (own and own.tier) or group["tier"]
    mismatch = bool(group["mismatch"]) and not (own and own.tier)
    verdict = typical_verdict(tier, 1, "", domain_content_mismatch=mismatch)
    item.decision = Decision(verdict, "override", [])
    all_.apply_to_tiers([item], group["caller"])
    if override not in (own, item.override):
        return None
    lifted = ["unverified_publisher"] * bool(own and own.tier)
    item.cautions = [code for code in CAUTIONS if code in group["cautions"] and code not in lifted]
    if item.is_hidden:
        return "hide", tier
    return "block" if group["threat"] else recommend("standard", item, "ok"), tier
