"""What is known of an address outranks any judge's reading of its words."""

from dataclasses import replace

from sift.models.results import SearchResult
from sift.models.verdicts import PREPRINT, TRUSTED_TIERS, Decision
from sift.publishers.kinds import UNFAMILIAR, is_open_host, publisher_kind
from sift.publishers.sections import is_preprint, is_satire
from sift.rules.axes import typical_verdict
from sift.urls.address import parents

_NO_TITLES = ("untitled", "no title", "none", "null", "n/a", "link", "source", "home")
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
    has_title = (
        result.title.lower() not in (*_NO_TITLES, "")
        and result.title.lower() not in result.url.lower()
    )
    if result.content or result.description or has_title:
        return False
    kind = publisher_kind(result.address.host)
    is_tenant = kind == "blog_host" or any(map(is_open_host, parents(result.address.host)[1:]))
    return kind == UNFAMILIAR or (is_tenant and tier != "ugc")
