"""Where a thorough request spends its effort: which pages to read, and when to search again."""

from collections.abc import Sequence

from sift.models.items import Item
from sift.models.requests import FollowUp, SearchRequest
from sift.models.results import Listing
from sift.models.verdicts import Decision
from sift.rules.policy import POLICIES
from sift.types import PolicyName

MOST_PAGES = 5
_SURE = 0.7


def is_in_doubt(decision: Decision, policy: PolicyName) -> bool:
    """Whether a verdict on a snippet is unsure, or would block a page on its wording alone."""
    verdict = decision.verdict
    if decision.decided_by in ("override", "preset"):
        return False
    is_unsure = verdict.tier == "unknown" or verdict.confidence < _SURE
    return is_unsure or verdict.tier in POLICIES[policy].block


def worth_reading(items: Sequence[Item], policy: PolicyName) -> list[Item]:
    """Those in doubt whose page may be opened, and has not been tried."""
    unread = (i for i in items if i.result.address and not (i.page or i.is_barred))
    return [item for item in unread if is_in_doubt(item.decision, policy)]


def falls_short(items: Sequence[Item], wanted: int) -> bool:
    unblocked = [item for item in items if item.action != "block"]
    return len(unblocked) < wanted or not any(item.is_dependable for item in items)


def follow_up(request: SearchRequest, listing: Listing, items: Sequence[Item]) -> FollowUp | None:
    """The engine's next page, or else the same search without the sites that disappointed."""
    fields = {**dict(request), "engine": listing.engine}
    if listing.more == "next_page":
        return FollowUp.model_construct(**fields, page=2)
    usable = {i.result.address.host for i in items if i.result.address and i.action != "block"}
    seen = list(dict.fromkeys(result.address.host for result in listing.results if result.address))
    avoided = [host for host in seen if host not in usable]
    if not (avoided or any(item.is_dependable for item in items)):
        avoided = seen
    avoided = [host for host in avoided if host not in request.include_domains]
    if listing.more != "other_sites" or not avoided:
        return None
    fields["exclude_domains"] = [*request.exclude_domains, *avoided]
    return FollowUp.model_construct(**fields)
