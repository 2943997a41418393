"""What a claim states that can be looked for: its words, figures, dates and quotations."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from sift.claims.dates import Date, dates_in
from sift.claims.figures import Figure, figures_in, with_hedge
from sift.text.languages import is_common_word, language_of
from sift.text.words import bare_words, terms

_QUOTED = re.compile(
    r'(?<![\w"])"([^"]+)"|“([^“”]+)”|„([^„“”]+)[“”]|«([^«»]+)»|「([^「」]+)」'
    r"|(?<!\w)['‘](\w(?:[^'‘’]|(?<=\w)['’](?=\w))+? .+?)['’](?!\w)"
)
_LEFT_OUT = re.compile(r"\.\.\.|…|\[[^]]*\]")
# Numbers that belong to a citation, or to the report's own layout, are not the source's to state.
_NOT_CLAIMED = re.compile(
    r"https?://\S+|\[\d[\d, –-]*\]|\b(?:Source|Table|Figure|Fig\.) \d+\b|(?<=et al\.),? \(?\d{4}\)?"
    r"|(?<=[(;]) ?[A-Z][\w'’-]+(?: (?:and|&) \w+)?, \d{4}[a-z]?(?:, pp?\. [\d–-]+)?(?=[;)])"
)
# "One", "first" and a count of two things are seldom a figure that a source gave.
_LEAST_SPELT = 3


@dataclass(frozen=True)
class Detail:
    """Any one reading of a figure or a date will do. A quotation needs all of its parts."""

    written: str
    figures: tuple[Figure, ...] = ()
    dates: tuple[Date, ...] = ()
    quoted: tuple[str, ...] = ()
    is_title: bool = False  # a work goes by many forms of its name, so half of its words will do


@dataclass
class Claim:
    text: str
    language: str | None = field(init=False)
    words: set[str] = field(init=False)
    details: list[Detail] = field(init=False)
    figures: list[Figure] = field(init=False)
    without_figures: str = field(init=False)

    def __post_init__(self) -> None:
        text = _blanked(self.text, [found.span() for found in _NOT_CLAIMED.finditer(self.text)])
        self.language = language_of(text)
        dates = sorted(dates_in(text), key=lambda date: date.start)
        figures = sorted(figures_in(_blanked(text, [d[:2] for d in dates]), self.language))
        figures = [f for f in figures if not f.in_words or f.is_percent or f.value >= _LEAST_SPELT]
        self.figures = figures + [
            Figure(0, 0, n, is_year=n > 31) for d in dates for n in (d.year, d.day) if n
        ]
        self.without_figures = _blanked(text, [d[:2] for d in dates] + [f[:2] for f in figures])
        self.words = {term for term in terms(self.without_figures) if not is_common_word(term)}
        placed = [
            *(
                (start, Detail(text[start:end], dates=tuple(readings)))
                for (start, end), readings in groupby(dates, lambda date: date[:2])
            ),
            *(
                (start, Detail(text[start:end], tuple(with_hedge(f, text) for f in readings)))
                for (start, end), readings in groupby(figures, lambda figure: figure[:2])
            ),
            *(
                (found.start(), _quoted(found[found.lastindex or 0]))
                for found in _QUOTED.finditer(text)
            ),
        ]
        details = (detail for _, detail in sorted(placed, key=lambda pair: pair[0]))
        self.details = [d for d in details if d.figures or d.dates or d.quoted]


def quotation(written: str) -> Detail:
    parts = (bare_words(part) for part in _LEFT_OUT.split(written))
    return Detail(written.strip(" ,."), quoted=tuple(filter(None, parts)))


def _quoted(written: str) -> Detail:
    words = re.findall(r"\w{4,}", written)
    if words and 3 * sum(word[0].isupper() for word in words) >= 2 * len(words):
        return Detail(written.strip(" ,."), quoted=tuple(map(bare_words, words)), is_title=True)
    return quotation(written)


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in spans:
        text = f"{text[:start]}{' ' * (end - start)}{text[end:]}"
    return text
