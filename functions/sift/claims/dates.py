"""The dates in a text, in any usual order and in several languages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "january jan januar janvier enero gennaio janeiro",
            "february feb februar février febrero febbraio fevereiro",
            "march mar märz mars marzo março",
            "april apr avril abril aprile",
            "may mai mayo maggio maio",
            "june jun juni juin junio giugno junho",
            "july jul juli juillet julio luglio julho",
            "august aug août agosto",
            "september sept sep septembre septiembre settembre setembro",
            "october oct oktober octobre octubre ottobre outubro",
            "november nov novembre noviembre novembro",
            "december dec dezember décembre diciembre dicembre dezembro",
        ),
        start=1,
    )
    for name in names.split()
}
_DAY = r"(?<![\d,.])([0-3]?\d)(?:st|nd|rd|th|er)?"
_DAYS = rf"{_DAY}(?:\.?\s?(?:[–-]|and|to)\s?{_DAY})?"
_WRITTEN = re.compile(
    rf"(?:{_DAYS}\.?[ -](?:of |de )?)?\b({'|'.join(sorted(_MONTHS, key=len, reverse=True))})\b"
    rf"(?(1)|(?:\.? (?:the )?{_DAYS}(?![\d%]|[,.:]\d))?)(?:\.?,?[ -](?:of |de )?([12]\d{{3}})\b)?",
    re.I,
)
_MONTH_LIKE = re.compile(
    r"\b[JFMASONDEGLjfmasondegl][aeuoicpgbvnäé][a-zéûçA-Z]{1,8}\b|\b[A-Z]{3,9}\b"
)
_YEAR_FIRST = re.compile(r"([12](?<!\d.)\d{3})[-/.年]([01]?\d)[-/.月]([0-3]?\d)(?!\d)日?")
_YEAR_LAST = re.compile(r"(\d(?<![\d.].)\d?)([-/.])([0-3]?\d)\2((?:19|20)?\d\d)(?!\.?\d)")


class Date(NamedTuple):
    start: int
    end: int
    year: int | None
    month: int
    day: int | None

    def states(self, claimed: "Date") -> bool:
        """A source often leaves out the year, which is then looked for by itself."""
        same_year = None in (self.year, claimed.year) or self.year == claimed.year
        return same_year and self.month == claimed.month and claimed.day in (None, self.day)


def dates_in(text: str) -> Iterator[Date]:
    """A date that can be read in two ways is given twice, with the same place."""
    for found in filter(None, (_WRITTEN.search(text, *span) for span in _around_months(text))):
        year = int(found[6]) if found[6] else None
        days = [int(day) for day in found.group(1, 2, 4, 5) if day and 0 < int(day) < 32]
        # Alone, "may" and "march" are more often verbs.
        if (
            (days or year)
            and found[3] not in ("may", "march", "mar")
            and (month := _MONTHS.get(found[3].lower()))
        ):
            each: list[int | None] = [*days] or [None]
            yield from (Date(*found.span(), year, month, day) for day in each)
    for found in _YEAR_FIRST.finditer(text):
        yield Date(*found.span(), int(found[1]), int(found[2]), int(found[3]))
    for found in _YEAR_LAST.finditer(text):
        first, second, year = map(int, found.group(1, 3, 4))
        year += 0 if year > 99 else 2000 if year < 50 else 1900
        for month, day in ((first, second), (second, first)):
            if 0 < month <= 12 and (found[2] != "." or len(found[4]) == 4):
                yield Date(*found.span(), year, month, day)


def _around_months(text: str) -> Iterator[tuple[int, int]]:
    """The stretch around each month's name. The whole pattern is too slow to try everywhere."""
    start = 0
    for word in _MONTH_LIKE.finditer(text):
        if word[0].lower() in _MONTHS:
            yield max(start, word.start() - 22), word.end() + 30
            start = word.end()
