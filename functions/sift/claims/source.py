"""A source's text, indexed once, and what it shows of each claim that cites it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from sift.claims.claim import Claim, Detail
from sift.claims.statements import Statements
from sift.text.passages import Passages, part_of

_TELLING = 5  # sentences whose words show whether the source is on the claim's subject


class Quote(NamedTuple):
    place: int  # of the sentence, in its source
    text: str
    before: str  # what parts it from the previous sentence


@dataclass
class Sighting:
    """All that is kept of a source, for one claim."""

    quotes: list[list[Quote]] = field(default_factory=list)  # best first, a row with its header
    words: set[str] = field(default_factory=set)  # the claim's, in the best sentences
    anywhere: set[str] = field(default_factory=set)
    details: set[Detail] = field(default_factory=set)
    language: str | None = None
    lost_link_text: list[str] = field(default_factory=list)


class Source:
    """`about` is what else the page says of itself, such as its title and its dates."""

    def __init__(self, text: str, about: str = "") -> None:
        self._passages, self._about = Passages(text), about
        self._language = self._passages.language

    @cached_property
    def _statements(self) -> Statements:
        return Statements(self._passages, self._about, self._language)

    def look_for(self, claim: Claim, limit: int, link_text: Iterable[Detail] = ()) -> Sighting:
        """`link_text` holds the words that the citing link says are on the page."""
        passages, ranked = self._passages, self._passages.rank(claim.text)
        seen, order = Sighting(language=self._language), {n: at for at, n in enumerate(ranked)}
        # Ranked without its figures, or a wrong one would vouch for itself wherever it turns up.
        on_subject = passages.rank(claim.without_figures) if claim.details else []
        stating = []
        for detail in claim.details:
            if places := self._statements.places(detail, claim, on_subject):
                seen.details.add(detail)
                stating += sorted(order.keys() & places, key=order.__getitem__)[:1]
        for quoted in link_text:
            if self._statements.places(quoted, claim, []):
                ranked = [*passages.rank(quoted.written)[:1], *ranked]
            else:
                seen.lost_link_text.append(quoted.written)
        telling = (n for index in ranked[:_TELLING] for n in (index, *passages.labels(index)))
        seen.words = claim.words & passages.terms_of(telling)
        seen.anywhere = {word for word in claim.words if passages.holding(word)}
        related = (n for n in ranked[: max(40, limit // 50)] if self._bears_on(claim, n, ranked[0]))
        best = dict.fromkeys([*ranked[:1], *islice(related, 2), *stating, *related])
        room = 3 * limit  # some will not fit, and an audit keeps thousands of these
        for index in best:
            seen.quotes.append(quotes := self._quotes(index, claim, limit))
            if (room := room - len(quotes[-1].text)) <= 0:
                break
        return seen

    def _bears_on(self, claim: Claim, index: int, best: int) -> bool:
        """It has a word of the claim, or else it goes on from the best sentence."""
        sentences = self._passages.sentences
        goes_on = index == best + 1 and sentences[index].start - sentences[best].end < 2
        return goes_on or not claim.words.isdisjoint(self._passages.terms_of([index]))

    def _quotes(self, index: int, claim: Claim, limit: int) -> list[Quote]:
        passages, quotes = self._passages, []
        for place in (*passages.sentences[index].frame[:1], index):
            text, start = passages.sentence(place), passages.sentences[place].start
            before = passages.text[passages.sentences[place - 1].end : start] if place else ""
            room = max(1, limit - len(before))
            quotes.append(
                Quote(place, text if len(text) <= room else part_of(text, claim.text, room), before)
            )
        return quotes
