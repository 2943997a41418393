"""What is known of an address outranks any judge's reading of its words."""

from dataclasses import replace

from sift.models.results import SearchResult
from sift.models.verdicts import PREPRINT, TRUSTED_TIERS, Decision
from sift.publishers.kinds import UNFAMILIAR, publisher_kind
from sift.publishers.sections import is_preprint, is_satire
from sift.rules.axes import typical_verdict
from sift.types import Tier

_KEPT_TIERS = (*TRUSTED_TIERS, "vendor_primary", "ugc")


def within_limits(decision: Decision, result: SearchResult) -> Decision:
    verdict, address = decision.verdict, result.address
    if not address or verdict.tier not in _KEPT_TIERS or decision.decided_by == "override":
        return decision
    if is_satire(address) and not decision.by_operator:
        verdict = typical_verdict("unknown", 0, "Satire: its stories are invented")
    elif verdict.tier == "peer_reviewed" and is_preprint(address):
        verdict = verdict.model_copy(update={"reason": PREPRINT})
    elif (
        decision.decided_by != "preset"
        and _is_bare(result)
        and _is_stranger(address.host, verdict.tier)
    ):
        verdict = typical_verdict("unknown", 0, "Unsure: only an address, on an unfamiliar site")
    return replace(decision, verdict=verdict)


def _is_bare(result: SearchResult) -> bool:
    """A title that repeats the address adds nothing to it."""
    return not (result.content or result.description) and result.title.lower() in result.url.lower()


def _is_stranger(host: str, tier: Tier) -> bool:
    """All that a blog host's name shows is that a user wrote the page."""
    kind = publisher_kind(host)
    return kind == UNFAMILIAR or (kind == "blog_host" and tier != "ugc")
