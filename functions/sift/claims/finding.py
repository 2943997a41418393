"""From what each source showed to the finding on a claim. It accuses only on what was read."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from sift.claims.claim import Claim
from sift.claims.source import Quote, Sighting
from sift.types import CheckedClaim, Excerpt

# Shares of the claim's words: in the best sentences and on the page, for a passage to be on it.
_ON_THE_SUBJECT = 0.38
_WORTH_SHOWING = 0.25


class Cited(NamedTuple):
    """One of a claim's sources. `gap` says what of it was not read, if anything."""

    url: str | None
    seen: Sighting | None
    gap: str | None = None


def find(claim: Claim, sources: Sequence[Cited], limit: int) -> CheckedClaim:
    seen = [source.seen for source in sources if source.seen]
    share = _share(claim, seen)
    missing = [d.written for d in claim.details if not any(d in each.details for each in seen)]
    checked = CheckedClaim(claim=claim.text, finding="passage_found")
    if missing or share < _ON_THE_SUBJECT or not seen:
        if reason := next(
            filter(None, (s.gap or _other_language(claim, s) for s in sources)), None
        ):
            checked["finding"], checked["reason"] = "not_checked", reason
        elif share < _ON_THE_SUBJECT:
            checked["finding"] = "not_found"
        else:
            checked["finding"], checked["missing"] = "details_missing", list(dict.fromkeys(missing))
    if share >= _WORTH_SHOWING and (evidence := _evidence(claim, sources, limit)):
        checked["evidence"] = evidence
    if lost := [
        text
        for source in sources
        if source.seen and not source.gap
        for text in source.seen.lost_link_text
    ]:
        checked["link_text_missing"] = lost
    return checked


def _share(claim: Claim, seen: Sequence[Sighting]) -> float:
    """How much of the claim the sources speak of. A word counts most in the best sentences."""
    near = set().union(*(each.words for each in seen))
    anywhere = set().union(*(each.anywhere for each in seen))
    stated = len(set().union(*(each.details for each in seen)))
    return ((len(near) + len(anywhere)) / 2 + stated) / (len(claim.words) + stated or 1)


def _other_language(claim: Claim, source: Cited) -> str | None:
    theirs = source.seen and source.seen.language
    differs = theirs and (theirs != claim.language if claim.language else theirs != "en")
    return "The claim and a source seem to be in different languages." if differs else None


def _evidence(claim: Claim, sources: Sequence[Cited], limit: int) -> list[Excerpt]:
    """The sources take turns to add their next best sentence. Neighbours make one entry."""
    shares = [(_share(claim, [s.seen]), s.url, s.seen) for s in sources if s.seen]
    least = max(share for share, _, _ in shares) / 2
    useful = [
        (url, seen)
        for share, url, seen in sorted(shares, key=lambda s: -s[0])
        if share >= least or seen.details
    ]
    chosen: list[dict[int, Quote]] = [{} for _ in useful]
    said: set[str] = set()
    for turn in zip_longest(*(seen.quotes for _, seen in useful), fillvalue=[]):
        for own, quotes in zip(chosen, turn, strict=True):
            new = [quote for quote in quotes if quote.text not in said]
            if (cost := sum(len(q.text) + len(q.before) for q in new)) <= limit:
                own.update({quote.place: quote for quote in new})
                said.update(quote.text for quote in new)
                limit -= cost
    return [
        Excerpt(url=url, text=text) if url else Excerpt(text=text)
        for (url, _), own in zip(useful, chosen, strict=True)
        for text in _runs(own)
    ]


def _runs(quotes: dict[int, Quote]) -> list[str]:
    runs: list[str] = []
    for place, quote in sorted(quotes.items()):
        runs.append(runs.pop() + quote.before + quote.text if place - 1 in quotes else quote.text)
    return runs
