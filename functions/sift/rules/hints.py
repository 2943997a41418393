"""Hints for the agent. They are fixed templates filled with numbers: no result text enters one."""

from collections import Counter
from collections.abc import Iterator

from sift.models.outcome import HintTopic, Outcome
from sift.rules.cautions import CAUTIONS
from sift.rules.source_hints import source_hints

_WITHOUT_THE_LLM = {
    "failure": "The LLM judge failed on",
    "budget_spent": "Today's budget of LLM calls is spent. None was left for",
    "budget_unavailable": "The budget of LLM calls could not be checked. None was made for",
}


def hints_on(outcome: Outcome, left_out: int = 0) -> dict[HintTopic, list[str]]:
    """`left_out` is the number of affiliate results that the profile displaced."""
    return {
        "safety": [*_on_safety(outcome)],
        "cautions": [*_on_cautions(outcome)],
        "claims": [*_on_claims(outcome)],
        "sources": [*source_hints(outcome)] if outcome.request.is_a_ranking else [],
        "pages": [*_on_pages(outcome)],
        "judges": [*_on_judges(outcome)],
        "search": [*_on_the_search(outcome, left_out)],
    }


def _on_safety(outcome: Outcome) -> Iterator[str]:
    if flagged := sum(item.flag is not None for item in outcome.fetched):
        yield (
            f"Safety: {flagged} {outcome.of_all} may be unsafe (suspected malware,"
            " phishing or unwanted software). Do not open a result that has a safety_flag."
        )
    if outcome.safety_check == "failed":
        yield "The safety check failed, so a result with no safety_flag may not have been checked."


def _on_cautions(outcome: Outcome) -> Iterator[str]:
    counts = Counter(code for item in outcome.fetched for code in item.cautions)
    for code, rule in CAUTIONS.items():
        if rule.hint and counts[code]:
            yield f"Caution {code} on {counts[code]} {outcome.of_all}: {rule.hint}"
    if outcome.retraction_check == "failed":
        yield "The retraction check failed, so a paper with no caution may have been retracted."


def _on_claims(outcome: Outcome) -> Iterator[str]:
    claims, of_all = outcome.claims, f"of {len(outcome.claims)} claims"
    counts = Counter(claim["finding"] for claim in claims)
    if wrong := counts["details_missing"] + counts["not_found"] + counts["contradicted"]:
        yield f"The sources do not bear out {wrong} {of_all}. Correct those, or cite other sources."
    if found := counts["passage_found"]:
        yield f"A passage was found for {found} {of_all}. It may disagree, so read the evidence."
    kept = {item.result.url for item in outcome.fetched if item.action == "keep"}
    sources = ({each["url"] for each in c.get("evidence", []) if "url" in each} for c in claims)
    if doubtful := sum(bool(urls) and kept.isdisjoint(urls) for urls in sources):
        yield f"The evidence for {doubtful} {of_all} is only from tagged or blocked sources."
    if outcome.unjudged_claims:
        yield f"The LLM gave no answer on {outcome.unjudged_claims} {of_all}."


def _on_pages(outcome: Outcome) -> Iterator[str]:
    pages = [item.page for item in outcome.fetched if item.page]
    if unread := sum(page.status != "read" for page in pages):
        yield (
            f"{unread} of {len(pages)} pages could not be read, and page.status says why. Their"
            " verdicts rest on the address and any snippet."
        )


def _on_judges(outcome: Outcome) -> Iterator[str]:
    embedded = (item.decision for item in outcome.fetched if item.decision.decided_by == "embedded")
    counts = Counter(signal["type"] for decision in embedded for signal in decision.signals)
    for kind, what_happened in _WITHOUT_THE_LLM.items():
        if counts[kind]:
            yield (
                f"{what_happened} {counts[kind]} {outcome.of_all}, so the"
                " smaller embedded judge's verdict stands for those."
            )


def _on_the_search(outcome: Outcome, left_out: int) -> Iterator[str]:
    if outcome.hidden:
        yield f"The operator's overrides removed {outcome.hidden} of the engine's results."
    if outcome.listing.corrected_query:
        yield "The query's spelling was corrected: these results are for corrected_query."
    yield from outcome.listing.hints
    yield from outcome.efforts
    if left_out:
        yield f"The no_affiliate profile left out {left_out} of the affiliate results."
