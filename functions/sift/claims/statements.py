"""Where a source states a figure, a date or a quotation."""

import bisect
import contextlib
import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from sift.claims.claim import Claim, Detail
from sift.claims.dates import Date, dates_in
from sift.claims.figures import Figure, figures_in, is_alike, loose_figures, states
from sift.text.passages import Passages
from sift.text.words import bare_words

ABOUT = -1  # the place of what the page says about itself, and of what has no one sentence
# Footnote marks, a list's own numbers and struck-out text state nothing.
_NOT_STATED = re.compile(r"\[\d[\d, –-]*\]|^[ >]*\d{1,3}\. |~~.*?~~", re.M)
_SCALE_NAMED = re.compile(
    r"\bin (thousands|millions|billions)|\W(m|bn|millions?|billions?)\)", re.I
)
_NEAR = 2  # sentences on either side of a figure, which say what it is a figure of
_NEAR_WORDS = 2
_PASSAGE = 8  # the best sentences, in which a figure needs nothing more
_RIVALS = 1  # the best sentences, in which another figure counts against it
_MOST_PLACES = 200
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTHS = """January February March April May June July August September October November
    December""".split()


class Statements:
    def __init__(self, passages: Passages, about: str, language: str | None) -> None:
        self._passages = passages
        self._starts = [sentence.start for sentence in passages.sentences]
        self._text = _NOT_STATED.sub(lambda m: " " * len(m[0]), passages.text) + f"\n{about}"
        self._dates = list(dates_in(self._text))
        figures = [*figures_in(self._text, language), *loose_figures(self._text)]
        figures += [Figure(d.start, d.end, d.year, is_year=True) for d in self._dates if d.year]
        self._figures = sorted(figures, key=lambda figure: figure.value)
        self._by_place: dict[int, list[Figure]] = defaultdict(list)
        for figure in figures:
            self._by_place[self._place(figure.start)].append(figure)

    def places(self, detail: Detail, claim: Claim, on_subject: Sequence[int]) -> set[int]:
        """`on_subject` lists the sentences that are most like the claim, best first."""
        if detail.quoted:
            share = sum(part in self._bare for part in detail.quoted) / len(detail.quoted)
            return {ABOUT} if share >= (0.5 if detail.is_title else 1) else set()
        return set().union(
            *(self._of_date(date, claim, on_subject) for date in detail.dates),
            *(self._of_figure(figure, claim, on_subject) for figure in detail.figures),
        )

    @cached_property
    def _bare(self) -> str:
        return bare_words(self._text)

    @cached_property
    def _names_a_scale(self) -> bool:
        return bool(_SCALE_NAMED.search(self._text))

    def _of_figure(self, claimed: Figure, claim: Claim, on_subject: Sequence[int]) -> set[int]:
        """A long page holds most numbers somewhere, so one far from the passage is doubted."""
        places = {self._place(figure.start) for figure in self._stating(claimed)}
        best = on_subject[:_PASSAGE]
        if near := places & {n for index in best for n in (index, *self._passages.labels(index))}:
            return near
        if claimed.is_year and self._is_a_year_off(claimed, best):
            return {ABOUT}
        if any(
            self._is_rival(f, claimed, claim)
            for n in on_subject[:_RIVALS]
            for f in self._by_place.get(n, ())
        ):
            return set()
        # A page gives its year once, at the top. Any other figure stands beside its subject.
        return {
            n for n in sorted(places)[:_MOST_PLACES] if claimed.is_year or self._is_on(claim, n)
        }

    def _is_rival(self, figure: Figure, claimed: Figure, claim: Claim) -> bool:
        """Whether it could stand in the claimed figure's place, and the claim has no use for it."""
        if figure.in_words or claimed.in_words or not is_alike(figure, claimed):
            return False
        return not any(states(figure, other) for other in claim.figures)

    def _is_a_year_off(self, claimed: Figure, best: Sequence[int]) -> bool:
        words = " ".join(map(self._passages.sentence, best)).lower()
        steps = (step for step, said in ((1, "last year"), (-1, "next year")) if said in words)
        return any(any(self._stating(claimed._replace(value=claimed.value + s))) for s in steps)

    def _of_date(self, claimed: Date, claim: Claim, on_subject: Sequence[int]) -> set[int]:
        dates = [date for date in self._dates if date.states(claimed)]
        if whole := {self._place(date.start) for date in dates if date.year == claimed.year}:
            return whole
        year = Figure(0, 0, claimed.year or 0, is_year=True)
        if claimed.year and not self._of_figure(year, claim, on_subject):
            return set()
        if not dates and self._implies(claimed, on_subject[:_PASSAGE]):
            return {ABOUT}
        return {self._place(date.start) for date in dates}

    def _implies(self, claimed: Date, best: Sequence[int]) -> bool:
        """A source says "in May", and news says "on Tuesday" under a date of its own."""
        words = " ".join(map(self._passages.sentence, best))
        if not claimed.day:
            return _MONTHS[claimed.month - 1] in words
        for date in self._dates[:5] + self._dates[-5:]:
            with contextlib.suppress(ValueError, TypeError):
                written = datetime.date(date.year, date.month, date.day)  # type: ignore[arg-type]
                day = datetime.date(claimed.year or written.year, claimed.month, claimed.day)
                if abs((written - day).days) < 7 and _WEEKDAYS[day.weekday()] in words:
                    return True
        return False

    def _stating(self, claimed: Figure) -> Iterator[Figure]:
        wanted = [claimed]
        if (scale := claimed.scale) > 1 and self._names_a_scale:  # once, in a table's header
            wanted.append(claimed._replace(value=claimed.value / scale, unit=claimed.unit / scale))
        for each in wanted:
            first = bisect.bisect_left(self._figures, each.value / 2, key=lambda f: f.value)
            last = bisect.bisect_right(self._figures, each.value * 1.5 + 1, key=lambda f: f.value)
            for figure in self._figures[first:last]:
                if states(figure, each) and (
                    figure.is_percent == each.is_percent or self._in_table(figure)
                ):
                    yield figure

    def _in_table(self, figure: Figure) -> bool:
        place = self._place(figure.start)
        return place != ABOUT and self._passages.sentence(place).startswith("|")

    def _place(self, position: int) -> int:
        return (
            ABOUT
            if position > len(self._passages.text)
            else bisect.bisect(self._starts, position) - 1
        )

    def _is_on(self, claim: Claim, place: int) -> bool:
        if place == ABOUT:
            return True
        around = (*range(place - _NEAR, place + _NEAR + 1), *self._passages.labels(place))
        shared = claim.words & self._passages.terms_of(around)
        return len(shared) >= min(_NEAR_WORDS, len(claim.words) // 2)
