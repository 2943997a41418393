"""Hints for the agent. They are fixed templates filled with numbers: no result text enters one."""

from collections import Counter
from collections.abc import Iterator

from sift.models.batch import Batch
from sift.models.outcome import HintTopic
from sift.models.results import Listing
from sift.rules.cautions import CAUTIONS
from sift.rules.source_hints import source_hints
from sift.types import Aggregate

_WITHOUT_THE_LLM = {
    "failure": "The LLM judge failed on",
    "budget_spent": "Today's budget of LLM calls is spent. None was left for",
    "budget_unavailable": "The budget of LLM calls could not be checked. None was made for",
}


def hints_on(batch: Batch, whole: Aggregate, left_out: int = 0) -> dict[HintTopic, list[str]]:
    """`left_out` is the number of affiliate results that the profile displaced."""
    return {
        "safety": [*_on_safety(batch)],
        "cautions": [*_on_cautions(batch)],
        "sources": [*source_hints(batch, whole)] if batch.request.is_a_ranking else [],
        "pages": [*_on_pages(batch)],
        "judges": [*_on_judges(batch)],
        "overrides": [*_on_overrides(batch)],
        "search": [*_on_the_search(batch.listing, left_out)],
    }


def _on_safety(batch: Batch) -> Iterator[str]:
    if flagged := sum(item.flag is not None for item in batch.items):
        yield (
            f"Safety: {flagged} {batch.of_all} may be unsafe (suspected malware,"
            " phishing or unwanted software). Do not open a result that has a safety_flag."
        )
    if batch.safety_check == "failed":
        yield "The safety check failed, so a result with no safety_flag may not have been checked."


def _on_cautions(batch: Batch) -> Iterator[str]:
    counts = Counter(code for item in batch.items for code in item.cautions)
    for code, rule in CAUTIONS.items():
        if rule.hint and counts[code]:
            yield f"Caution {code} on {counts[code]} {batch.of_all}: {rule.hint}"
    if batch.retraction_check == "failed":
        yield "The retraction check failed, so a paper with no caution may have been retracted."


def _on_pages(batch: Batch) -> Iterator[str]:
    pages = [item.page for item in batch.items if item.page]
    if unread := sum(page.status != "read" for page in pages):
        yield (
            f"{unread} of {len(pages)} pages could not be read, and page.status says why. Their"
            " verdicts rest on the address and any snippet."
        )


def _on_judges(batch: Batch) -> Iterator[str]:
    embedded = (item.decision for item in batch.items if item.decision.decided_by == "embedded")
    counts = Counter(signal["type"] for decision in embedded for signal in decision.signals)
    for kind, what_happened in _WITHOUT_THE_LLM.items():
        if counts[kind]:
            yield (
                f"{what_happened} {counts[kind]} {batch.of_all}, so the"
                " smaller embedded judge's verdict stands for those."
            )


def _on_overrides(batch: Batch) -> Iterator[str]:
    if not batch.overrides_applied:
        yield "The operator's overrides could not be read, so they were not applied."
    if batch.hidden:
        yield f"The operator's overrides removed {batch.hidden} of the engine's results."


def _on_the_search(listing: Listing, left_out: int) -> Iterator[str]:
    if listing.corrected_query:
        yield "The query's spelling was corrected: these results are for corrected_query."
    yield from listing.hints
    if left_out:
        yield f"The no_affiliate profile left out {left_out} of the affiliate results."
