"""Everything that a request concluded. The reply and the observations are both views of it."""

from dataclasses import dataclass
from typing import Any

from sift.models.cautions import NOTES
from sift.models.items import Item, ReadAttempt
from sift.models.pages import Content
from sift.models.replies import Aggregate, Stats
from sift.models.requests import Request
from sift.models.results import Listing
from sift.models.retractions import RetractionCheck
from sift.models.safety import SafetyCheck


@dataclass
class Outcome:
    request: Request
    listing: Listing
    fetched: list[Item]
    returned: list[Item]
    aggregate: Aggregate
    hints: list[str]
    safety_check: SafetyCheck
    retraction_check: RetractionCheck | None
    stats: Stats
    lost_observations: int = 0

    def body(self) -> dict[str, Any]:
        """The reply, in the shape of `SearchReply`."""
        body = {
            "results": [self._result(item) for item in self.returned],
            "aggregate_vector": self.aggregate.model_dump(),
            "summary_hints": self.hints,
            "safety_check": self.safety_check,
        }
        if self.request.verbosity != "summary":
            body["stats"] = self.stats.model_dump()
        return body | _present(
            retraction_check=self.retraction_check,
            engine=self.listing.engine,
            corrected_query=self.listing.corrected_query,
        )

    def _result(self, item: Item) -> dict[str, Any]:
        result, verdict = item.result, item.verdict
        content = item.subject.content or Content("")
        published = result.published or content.published
        detail: dict[str, Any] = {}
        if self.request.verbosity == "full":
            detail = {"published": published, "quality_vector": item.vector.model_dump()}
        elif self.request.verbosity == "concise":
            quality = {
                "tier": verdict.tier,
                "reason": verdict.reason,
                "confidence": verdict.confidence,
            }
            detail = {"published": published, "quality": quality}
        # An engine's ids mean nothing to the caller.
        has_id = self.request.callers_text and result.id is not None
        return {
            **({"id": result.id} if has_id else {}),
            "url": result.url,
            **_present(target_url=item.target_url),
            "title": result.title or content.title,
            "description": result.description or content.description,
            **_present(text=item.text, page=item.page and _page(item.page)),
            **detail,
            **_present(cautions=[{"code": code, "note": NOTES[code]} for code in item.cautions]),
            "safety_flag": item.flag and item.flag.model_dump(),
            "recommended_action": item.action,
        }


def _page(page: ReadAttempt) -> dict[str, Any]:
    return _present(
        status=page.status,
        final_url=page.final_url,
        author=page.content and page.content.author,
        next_offset=page.next_offset,
    )


def _present(**fields: Any) -> dict[str, Any]:
    """A field with nothing to say is left out, since every word costs the agent tokens."""
    return {name: value for name, value in fields.items() if value}
