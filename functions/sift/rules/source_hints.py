"""Hints on what a list of results amounts to, and on what to do about it."""

import copy
from collections import Counter
from collections.abc import Iterator, Sequence

from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.models.verdicts import TRUSTED_TIERS
from sift.publishers import wording
from sift.rules.aggregate import aggregate
from sift.types import Tier

LOW_WEIGHT = 0.4
_PROGRAMMERS_SITES = """
    stackoverflow.com serverfault.com superuser.com askubuntu.com github.com gitlab.com dev.to
    coderanch.com codeproject.com geeksforgeeks.org tutorialspoint.com javatpoint.com w3schools.com
    baeldung.com qiita.com zenn.dev csdn.net habr.com
""".split()
_PROMOTIONAL: tuple[Tier, ...] = ("vendor_content_marketing", "affiliate", "content_farm")


def source_hints(outcome: Outcome) -> Iterator[str]:
    """Copies of one story count as one source, which is the weightiest of them."""
    best: dict[int, Item] = {}
    for item in sorted(outcome.fetched, key=lambda item: -item.weight):
        best.setdefault(item.story or item.rank, item)
    if copies := len(outcome.fetched) - len(best):
        yield f"{copies} {outcome.of_all} repeat another's story, so they confirm nothing more."
        outcome = copy.copy(outcome)
        outcome.fetched, outcome.noun = list(best.values()), "distinct sources"
        outcome.aggregate = aggregate(outcome.fetched)
    yield from _on_sources(outcome)


def _on_sources(outcome: Outcome) -> Iterator[str]:
    total = len(outcome.fetched)
    unknown = sum(
        i.verdict.tier == "unknown" and "satire" not in i.cautions for i in outcome.fetched
    )
    if not total:
        yield "No results. Try fewer or different words, or fewer filters."
        return
    if too_many_unknown := 3 * unknown > total:
        yield (
            f"{unknown} {outcome.of_all} could not be classified, too many to judge them"
            " as a whole. Check those sources yourself."
        )
    elif unknown:
        yield f"{unknown} {outcome.of_all} could not be classified."
    yield from _what_is_there(outcome)
    if not too_many_unknown:
        yield from _what_is_lacking(outcome)


def _what_is_there(outcome: Outcome) -> Iterator[str]:
    items, of_all = outcome.fetched, outcome.of_all
    total, counts = len(items), outcome.aggregate["tier_distribution"]
    vendors = counts["vendor_primary"] + counts["vendor_content_marketing"]
    if 2 * (sellers := vendors - sum(i.verdict.is_documentation for i in items)) >= total:
        yield (
            f"Vendors published {sellers} {of_all}. They are good for facts about themselves, but"
            " their advice and comparisons are a seller's."
        )
    if 5 * counts["affiliate"] >= 2 * total:
        yield (
            f"Affiliate pages make up {counts['affiliate']} {of_all}."
            " They earn from what they recommend."
        )
    if 2 * counts["ugc"] > total:
        yield f"Mostly user-generated content: {counts['ugc']} {of_all}, with no editor."
    if mismatched := sum(item.verdict.domain_content_mismatch for item in items):
        yield (
            f"Domain and content mismatch in {mismatched} {of_all}: commercial content"
            " unrelated to its host. The host's name does not vouch for it."
        )
    sound = _sound_tiers(items)
    if (primary := sound["regulated_primary"] + sound["peer_reviewed"]) >= 2:
        yield f"Strong sources: {primary} {of_all} are regulated or peer-reviewed."
    if preprints := sum(item.is_preprint for item in items):
        yield f"Preprints, which are not yet peer reviewed: {preprints} {of_all}."


def _what_is_lacking(outcome: Outcome) -> Iterator[str]:
    items, query = outcome.fetched, outcome.request.query or ""
    total, counts = len(items), outcome.aggregate["tier_distribution"]
    weight, sound = outcome.aggregate["mean_authoritative_weight"], _sound_tiers(items)
    has_a_source = any(sound[tier] for tier in TRUSTED_TIERS)
    # Whoever looks for a shop, a tool or a manual wants the makers' own pages, and lacks nothing.
    # A programmer's question is answered by manuals and by other programmers.
    technical = sum(item.verdict.is_documentation or _is_for_programmers(item) for item in items)
    if total >= 5 and 3 * counts["vendor_primary"] < 2 * total and 5 * technical < total:
        if not has_a_source:
            yield (
                "No regulated, peer-reviewed or independent editorial source that sift can vouch"
                f" for is among the {total} {outcome.noun}."
            )
        nearly_all_trusted = 5 * sum(counts[tier] for tier in TRUSTED_TIERS) >= 4 * total
        if outcome.aggregate["diversity_entropy"] < 1 and not nearly_all_trusted:
            most = max(counts.values())
            yield f"Low diversity: {most} {outcome.of_all} share one tier."
    promotional = sum(counts[tier] for tier in _PROMOTIONAL)
    if weight < LOW_WEIGHT and 2 * promotional >= total:
        yield f"Authority is low (mean weight {weight:.2f}). {_advice(query, has_a_source)}"


def _advice(query: str, has_a_source: bool) -> str:
    if has_a_source:
        return "Rely on the regulated, scholarly or editorial results before the promotional ones."
    if wording.is_buying_list(query):
        return 'Words such as "best" draw promotional pages. Try "tested" or "comparison study".'
    return "If the answer needs an independent source, search again with include_domains."


def _sound_tiers(items: Sequence[Item]) -> Counter[str]:
    """A preprint, or a result with a caution or a flag, never counts as a strong source."""
    return Counter(i.verdict.tier for i in items if not (i.cautions or i.flag or i.is_preprint))


def _is_for_programmers(item: Item) -> bool:
    return bool(item.subject.address and item.subject.address.site in _PROGRAMMERS_SITES)
