"""What is known of an address outranks any judge's reading of its words."""

from dataclasses import replace

from sift.models.results import SearchResult
from sift.models.verdicts import PREPRINT, TRUSTED_TIERS, Decision
from sift.publishers.kinds import UNFAMILIAR, publisher_kind
from sift.publishers.sections import is_preprint, is_satire
from sift.rules.axes import typical_verdict

_KEPT_TIERS = (*TRUSTED_TIERS, "vendor_primary", "ugc")


def within_limits(decision: Decision, result: SearchResult) -> Decision:
    verdict, address = decision.verdict, result.address
    if not address or verdict.tier not in _KEPT_TIERS or decision.decided_by == "override":
        return decision
    if is_satire(address) and not decision.by_operator:
        verdict = typical_verdict("unknown", 0, "Satire: its stories are invented")
    elif verdict.tier == "peer_reviewed" and is_preprint(address):
        verdict = verdict.model_copy(update={"reason": PREPRINT})
    elif decision.decided_by == "embedded" and is_a_strangers_word(decision, result):
        verdict = typical_verdict("unknown", 0, "Unsure: only an address, on an unfamiliar site")
    return replace(decision, verdict=verdict)


def is_a_strangers_word(decision: Decision, result: SearchResult) -> bool:
    """Whether a tier that is kept rests only on an address, which anyone could have chosen."""
    tier, by_a_judge = decision.verdict.tier, decision.decided_by in ("embedded", "llm", "cache")
    if not (result.address and by_a_judge and tier in _KEPT_TIERS) or decision.by_operator:
        return False
    if result.content or result.description or result.title.lower() not in result.url.lower():
        return False
    kind = publisher_kind(result.address.host)
    return kind == UNFAMILIAR or (kind == "blog_host" and tier != "ugc")
