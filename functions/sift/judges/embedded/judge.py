"""The embedded judge, which turns a prediction into a verdict, or `unknown` when unsure."""

from typing import TYPE_CHECKING

from sift.judges.embedded.borrowed_names import (
    imitates_a_host,
    in_paid_section,
    is_mismatch,
    needs_the_llm,
)
from sift.judges.embedded.explain import deciding_features
from sift.judges.embedded.features import extract
from sift.judges.embedded.model import LinearModel, Prediction
from sift.judges.embedded.reasons import reason_for
from sift.judges.embedded.withholding import (
    TESTED_CONFIDENCE,
    by_record,
    is_tested_list,
    why_withheld,
)
from sift.models.results import SearchResult
from sift.models.verdicts import BLOCKED_TIERS, TRUSTED_TIERS, Decision, Verdict
from sift.publishers import wording
from sift.publishers.kinds import UNFAMILIAR, publisher_kind
from sift.publishers.places import path_words, places_in
from sift.rules.axes import typical_verdict
from sift.types import Signal, Tier
from sift.urls.address import Address, is_academic, is_institution

if TYPE_CHECKING:
    from sift.judges.embedded.page_model import PageModel

_MAX_CONFIDENCE = 0.99
_SELLING_TIERS = (*BLOCKED_TIERS, "vendor_content_marketing", "vendor_primary")


class EmbeddedJudge:
    def __init__(self, model: LinearModel, pages: "PageModel | None" = None) -> None:
        self.model = model
        self._pages = pages

    @property
    def pages(self) -> "PageModel":
        """Imported and loaded with the first page, to keep it out of a search's cold start."""
        from sift.judges.embedded.page_model import PageModel

        self._pages = self._pages or PageModel.beside(self.model.path)
        return self._pages

    def decide(self, result: SearchResult) -> Decision:
        if result.content:
            return self._decide_page(result)
        prediction = self.model.predict(extract(result))
        evidence = deciding_features(prediction)
        verdict = self._verdict(result, prediction)
        signals = [
            Signal(
                origin="embedded", type="model", match=self.model.name, weight=verdict.confidence
            ),
            *(Signal(origin="embedded", type="feature", match=m, weight=w) for m, w in evidence),
        ]
        return Decision(verdict, "embedded", signals)

    def decide_if_sure(self, result: SearchResult) -> Decision | None:
        """The decision, if it is sure enough to spare the LLM."""
        if needs_the_llm(result):
            return None
        decision = self.decide(result)
        model = self.pages if result.content else self.model
        sure = decision.verdict.confidence >= model.header.thresholds.settle
        return decision if sure and decision.verdict.tier != "unknown" else None

    def _decide_page(self, result: SearchResult) -> Decision:
        from sift.judges.embedded.page_judge import judge_page

        tier, probability, reason = judge_page(result, self.model, self.pages)
        verdict = _in_its_place(result, tier, _confidence(probability), reason)
        names = f"{self.model.name}, {self.pages.name}"
        signal = Signal(origin="embedded", type="model", match=names, weight=verdict.confidence)
        return Decision(verdict, "embedded", [signal])

    def _verdict(self, result: SearchResult, prediction: Prediction) -> Verdict:
        tier, confidence = prediction.tier, _confidence(prediction.probability)
        if why := why_withheld(result, prediction, self.model.header):
            if not (tier_by_record := by_record(result, prediction)):
                return typical_verdict("unknown", confidence, why)
            tier, confidence = tier_by_record, _confidence(prediction.trusted[tier_by_record])
        elif tier == "affiliate" and is_tested_list(result):
            tier, confidence = "independent_editorial", TESTED_CONFIDENCE
        return _in_its_place(result, tier, confidence, reason_for(tier, result))


def _confidence(probability: float) -> float:
    return min(round(probability, 2), _MAX_CONFIDENCE)


def _in_its_place(result: SearchResult, tier: Tier, confidence: float, reason: str) -> Verdict:
    """The verdict, corrected for the page's address: /sponsored/ is not editorial, for example."""
    assert result.address
    # A university writes its own press releases, while a newspaper reprints other people's.
    publisher = not is_institution(result.address.host)
    if tier == "independent_editorial" and in_paid_section(result.address, publisher):
        return typical_verdict("unknown", 0, "Unsure: outside the publisher's editorial pages")
    if tier in TRUSTED_TIERS and _is_campus_business(result.address):
        return typical_verdict("vendor_primary", confidence, "A university's page about itself")
    if tier in TRUSTED_TIERS and imitates_a_host(result.address):
        return typical_verdict("unknown", 0, "Unsure: the address includes another site's name")
    if tier in ("vendor_primary", "ugc") and _is_a_strangers_pharmacy(result):
        return typical_verdict("unknown", 0, "Unsure: mentions medicine without a prescription")
    axes: dict[str, object] = {}
    if tier in _SELLING_TIERS and is_mismatch(result):
        axes["domain_content_mismatch"] = True
    elif tier == "vendor_primary" and _is_documentation(result.address):
        axes["commercial_intent"] = "low"
    return typical_verdict(tier, confidence, reason, **axes)


def _is_campus_business(address: Address) -> bool:
    return is_academic(address.host) and "administration" in places_in(address)


def _is_a_strangers_pharmacy(result: SearchResult) -> bool:
    assert result.address
    text = f"{result.title[:200]} {path_words(result.address.segments)} {result.description[:500]}"
    return publisher_kind(result.address.host) == UNFAMILIAR and wording.waives_a_prescription(text)


def _is_documentation(address: Address) -> bool:
    in_docs = "documentation" in places_in(address)
    hosted_docs = address.host.endswith((".readthedocs.io", ".github.io"))
    return in_docs or hosted_docs or publisher_kind(address.host) == "open_source_project"
