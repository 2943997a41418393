"""An outcome as observation records: one for each fetched result, and one for the search."""

import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.models.results import SearchResult
from sift.observations.schema import SCHEMA_VERSION
from sift.text.plain import quotes
from sift.urls.address import is_institution

_QUOTATION_LENGTH = 16

Observation = dict[str, Any]


@dataclass(frozen=True)
class Provenance:
    judge: str
    embedded_model: str | None
    llm_model: str | None
    prompt_version: str | None


def to_records(outcome: Outcome, caller: str, by: Provenance, keep_text: bool) -> list[Observation]:
    search_id = uuid.uuid4().hex
    request = outcome.request
    common = {
        "schema_version": SCHEMA_VERSION,
        "search_id": search_id,
        "ts": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "operation": request.operation,
        "caller": caller,
        "query": request.query,
        "engine": outcome.listing.engine,
        "judge": by.judge,
    }
    returned = {item.rank for item in outcome.returned}
    results = [
        {
            "kind": "result",
            "id": f"{search_id}-{item.rank}",
            **common,
            **_who_judged(item, by),
            "was_returned": item.rank in returned,
            **_conclusions(item),
            **(_text(item) if keep_text else _without_text(item)),
        }
        for item in outcome.fetched
    ]
    search = {
        "kind": "search",
        "id": search_id,
        **common,
        "model": by.llm_model or by.embedded_model,
        "prompt_version": by.prompt_version,
        "policy": request.safety,
        "profile": request.selection.profile,
        "safety_check": outcome.safety_check,
        "retraction_check": outcome.retraction_check,
        "failed_engines": outcome.listing.failed_engines,
        "reused": outcome.listing.reused,
        "engine_calls": outcome.engine_calls,
        "hints": outcome.hints,
        **outcome.aggregate,
        **outcome.stats,
    }
    return [*results, search]


def _who_judged(item: Item, by: Provenance) -> Observation:
    if item.decision.decided_by in ("override", "preset"):
        return {"model": None, "prompt_version": None}
    if item.decision.decided_by == "embedded":
        return {"model": by.embedded_model, "prompt_version": None}
    return {"model": by.llm_model, "prompt_version": by.prompt_version}


def _conclusions(item: Item) -> Observation:
    address = item.subject.address or item.result.address
    return {
        "rank": item.rank,
        "domain": address and address.host,
        "site": address and address.site,
        "institution": bool(address and is_institution(address.host)),
        "url_hash": address and address.digest,
        "decided_by": item.decision.decided_by,
        **{name: value for name, value in item.vector.items() if name != "schema_version"},
        "threat": item.flag and item.flag["threat"],
        "action": item.action,
        "page_status": item.page and item.page.status,
        "cautions": item.cautions,
    }


def _text(item: Item) -> Observation:
    """The result as it was given. Nothing that came from its page is kept."""
    fields = ("url", "title", "description", "published")
    return {name: getattr(item.result, name) for name in fields} | {"target_url": item.target_url}


def _without_text(item: Item) -> Observation:
    """Withholds a reason or signal that quotes the result, which Brave's terms forbid storing."""
    reason = item.verdict.reason
    signals = [
        # The path of a preset or an override is part of the URL.
        {**s, "match": s["match"].partition("/")[0]}
        if s["origin"] in ("authoritative", "operator")
        else s
        for s in item.signals
        if s["type"] != "feature"
    ]
    quoted = item.decision.decided_by == "embedded" or (
        item.decision.decided_by in ("llm", "cache") and _quotes_result(reason, item)
    )
    return {"reason": None if quoted else reason, "signals": signals}


def _quotes_result(reason: str, item: Item) -> bool:
    return any(
        quotes(reason, text, _QUOTATION_LENGTH)
        for result in (item.result, item.subject)
        for text in (result.title, result.description, _path(result))
    )


def _path(result: SearchResult) -> str:
    return result.address.path.strip("/") if result.address else ""
