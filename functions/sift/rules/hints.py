"""Hints for the agent. They are fixed templates filled with numbers: no result text enters one."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sift.models.items import Item, Page
from sift.models.replies import Aggregate
from sift.models.results import Listing
from sift.models.safety import SafetyCheck
from sift.models.verdicts import TRUSTED_TIERS, Decision, Verdict

LOW_WEIGHT = 0.4


def safety_hints(flagged: int, total: int, check: SafetyCheck) -> Iterator[str]:
    if flagged:
        yield (
            f"Safety: {flagged} of {total} fetched results may be unsafe (suspected malware,"
            " phishing or unwanted software). Do not open a result that has a safety_flag."
        )
    if check == "failed":
        yield "The safety check failed, so a result with no safety_flag may not have been checked."


def judge_hints(decisions: Sequence[Decision]) -> Iterator[str]:
    stood_in = sum(
        decision.decided_by == "embedded" and any(s["type"] == "failure" for s in decision.signals)
        for decision in decisions
    )
    if stood_in:
        yield (
            f"The LLM judge failed on {stood_in} of {len(decisions)} fetched results, so the"
            " smaller embedded judge's verdict stands for those."
        )


def page_hints(pages: Sequence[Page]) -> Iterator[str]:
    if unread := sum(page.status != "read" for page in pages):
        yield (
            f"{unread} of {len(pages)} pages could not be read, and page.status says why. Their"
            " verdicts rest on the address and any snippet."
        )


def source_hints(items: Sequence[Item], whole: Aggregate) -> Iterator[str]:
    verdicts = [item.verdict for item in items]
    sound = Counter(item.verdict.tier for item in items if not item.cautions and not item.flag)
    total, counts = len(verdicts), whole.tier_distribution
    if not total:
        yield "No results. Try fewer or different words, or fewer filters."
        return
    of_all = f"of {total} fetched results"
    too_many_unknown = 3 * counts["unknown"] > total
    official_docs = 2 * sum(map(_is_documentation, verdicts)) > total

    if too_many_unknown:
        yield (
            f"{counts['unknown']} {of_all} could not be classified, too many to judge the page"
            " as a whole. Check those sources yourself."
        )
    elif counts["unknown"]:
        yield f"{counts['unknown']} {of_all} could not be classified."
    if whole.vendor_dominance_ratio >= 0.5 and not official_docs:
        vendors = counts["vendor_primary"] + counts["vendor_content_marketing"]
        yield f"Vendors published {vendors} {of_all}. Treat their claims as a seller's."
    if 5 * counts["affiliate"] >= 2 * total:
        yield (
            f"Affiliate pages make up {counts['affiliate']} {of_all}."
            " They earn from what they recommend."
        )
    if 2 * counts["ugc"] > total:
        yield f"Mostly user-generated content: {counts['ugc']} {of_all}, with no editor."
    if mismatched := sum(verdict.domain_content_mismatch for verdict in verdicts):
        yield (
            f"Domain and content mismatch in {mismatched} {of_all}: commercial content"
            " unrelated to its host. The host's name does not vouch for it."
        )
    if (primary := sound["regulated_primary"] + sound["peer_reviewed"]) >= 2:
        yield (
            f"Strong sources: {primary} {of_all} are regulated or scholarly"
            " (peer-reviewed work or preprints)."
        )
    if not too_many_unknown:
        yield from _what_is_lacking(
            whole, total, official_docs or any(sound[t] for t in TRUSTED_TIERS)
        )


def _what_is_lacking(whole: Aggregate, total: int, has_sound_source: bool) -> Iterator[str]:
    counts, weight = whole.tier_distribution, whole.mean_authoritative_weight
    if total >= 5 and not has_sound_source:
        yield (
            f"No regulated, peer-reviewed or independent editorial source was identified among"
            f" the {total} fetched results."
        )
    if total >= 5 and whole.diversity_entropy < 1 and weight < 0.7:
        yield f"Low diversity: {max(counts.values())} of {total} fetched results share one tier."
    if weight < LOW_WEIGHT:
        yield (
            f"Authority is low (mean weight {weight:.2f}). Search again with words such as"
            ' "study", "regulation" or "tested" in place of buying words, or with include_domains.'
        )


def search_hints(listing: Listing, left_out: int) -> Iterator[str]:
    if listing.corrected_query:
        yield "The query's spelling was corrected: these results are for corrected_query."
    yield from listing.hints
    if left_out:
        yield f"The no_affiliate profile left out {left_out} of the affiliate results."


def _is_documentation(verdict: Verdict) -> bool:
    return verdict.tier == "vendor_primary" and verdict.commercial_intent in ("low", "none")
