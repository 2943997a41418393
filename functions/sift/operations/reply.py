"""An outcome as the reply of search, classify and read."""

from typing import Any, cast

from sift.models.items import Item, ReadAttempt
from sift.models.outcome import Outcome
from sift.models.pages import Content
from sift.models.requests import Request
from sift.rules.cautions import CAUTIONS
from sift.types import Quality, Reply


def reply_to(outcome: Outcome) -> Reply:
    reply = {
        "results": [_result(item, outcome.request) for item in outcome.returned],
        "aggregate_vector": outcome.aggregate,
        "summary_hints": outcome.hints,
        "safety_check": outcome.safety_check,
        **present(
            stats=outcome.request.verbosity != "summary" and outcome.stats,
            retraction_check=outcome.retraction_check,
            engine=outcome.listing.engine,
            corrected_query=outcome.listing.corrected_query,
        ),
    }
    return cast(Reply, reply)


def present(**fields: Any) -> dict[str, Any]:
    """Leaves out each field with nothing to say, since every word costs the agent tokens."""
    return {name: value for name, value in fields.items() if value}


def _result(item: Item, request: Request) -> dict[str, Any]:
    result, verdict = item.result, item.verdict
    content = item.subject.content or Content("")
    published = result.published or content.published
    dates = {
        "published": published,
        **present(modified=content.modified != published and content.modified),
    }
    detail: dict[str, Any] = {}
    if request.verbosity == "full":
        detail = {**dates, "quality_vector": item.vector}
    elif request.verbosity == "concise":
        quality = Quality(tier=verdict.tier, reason=verdict.reason, confidence=verdict.confidence)
        detail = {**dates, "quality": quality}
    # An engine's ids mean nothing to the caller.
    has_id = request.callers_text and result.id is not None
    return {
        **({"id": result.id} if has_id else {}),
        "url": result.url,
        **present(target_url=item.target_url, copy_of=item.copy_of),
        "title": result.title or content.title,
        "description": result.description or content.description,
        **present(text=item.text, page=item.page and _page(item.page)),
        **detail,
        **present(cautions=[{"code": code, "note": CAUTIONS[code].note} for code in item.cautions]),
        "safety_flag": item.flag and dict(item.flag),  # a copy, since flags are cached
        "recommended_action": item.action,
    }


def _page(page: ReadAttempt) -> dict[str, Any]:
    return present(
        status=page.status,
        final_url=page.final_url,
        author=page.content and page.content.author,
        next_offset=page.next_offset,
        truncated=page.content and page.content.truncated,
    )
