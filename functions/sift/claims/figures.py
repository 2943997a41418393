"""The figures in a text, by their value, so that the same one can be known however it is spelt."""

import functools
import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sift.claims.number_words import LOOSE, SCALES, SHARES, WORDS

_SCALE = "|".join(sorted((word for word in SCALES if len(word) > 1), key=len, reverse=True))
_AFTER = (
    rf"(?:[\s-]?(?P<scale>{_SCALE})\b|(?P<letter>(?:[kmbt]|mm)\b|\s?[千万萬亿億]))?"
    r"(?P<percent>\s?(?:%|％|per\s?cent\b|pct\b|prozent|pour cent|por ciento|percentage point))?"
)
_DIGITS = re.compile(
    r"(?=[\d.])(?P<digits>(?<![\d.,])\d{1,3}(?:[ \xa0\u202f\u2009'’]\d{3}(?!\d))+(?:[.,]\d+)?"
    r"|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)(?::00\b)?"
    rf"(?:(?:\s?[×x]\s?10)?\^\(?(?P<power>[−-]?\d\d?)\)?|(?P<decade>['’]?s\b)|st|nd|rd|th)?{_AFTER}",
    re.I,
)
_NAMED = re.compile(r"(?:[A-Za-z]|\b[A-Z][A-Za-z]*[A-Z]-)$")  # as in H5N1 and COVID-19
_PERIOD_OR_VERSION = re.compile(r"\b(?:FY|CY|Q|[vV])$")
_CURRENCY = re.compile(
    r"(?:(?:US|[ACS])?([$£€¥₹])\s?|\b(USD|EUR|GBP|CHF|RMB|CNY|JPY|INR|AUD|CAD|Rs\.?) ?)$"
)
_SIGNS = {"USD": "$", "AUD": "$", "CAD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "CHF": "CHF"}
_SIGNS |= {"RMB": "¥", "CNY": "¥", "JPY": "¥"}
_RANGE = re.compile(r"\s?(?:[–—-]|to|and|or|bis)\s?[$£€]?", re.I)
_HEDGES = {
    "about": r"about|around|approx\w*\.?|roughly|some|circa|estimated|close to|~|etwa|rund|environ",
    "over": r"over|more than|above|at least|exceed\w*|upwards of|über|mehr als|plus de|más de|>",
    "nearly": r"nearly|almost|up to|fast|knapp|près de|casi",
    "under": r"under|(?:less|fewer) than|below|<",
}
_HEDGE = re.compile(
    "|".join(rf"(?P<{name}>{words})" for name, words in _HEDGES.items()).join(
        ("(?<![a-z])(?:", r")\s?\W?$")
    ),
    re.I,
)
# How far below and above a hedged figure the source's may lie.
_LEEWAY = {"about": (0.95, 1.05), "over": (1.0, 1.5), "nearly": (0.9, 1.0), "under": (0.5, 1.0)}
_COMMA_FOR_DECIMALS = frozenset("de fr es pt it nl pl sv tr id ru el".split())
_LOOSE = re.compile(
    rf"\b(?:(?P<times>two|three|four)[ -])?(?P<word>{'|'.join([*LOOSE, *SHARES])})s?\b", re.I | re.A
)
_LOOSE_STARTS = {word + s for word in (*LOOSE, *SHARES, "two", "three", "four") for s in ("", "s")}
_OF_MONEY = {"mm": 10**6, "t": 10**12}  # elsewhere these are millimetres and tonnes
_MAX_DIGITS = 30


class Figure(NamedTuple):
    start: int
    end: int
    value: float
    unit: float = 1  # the worth of its last digit
    scale: float = 1
    is_percent: bool = False
    is_year: bool = False
    in_words: bool = False
    hedge: str | None = None
    currency: str | None = None


def figures_in(text: str, language: str | None) -> list[Figure]:
    """A figure that can be read in two ways is listed twice, with the same place."""
    found = sorted([*_in_digits(text, language), *_in_words(text, language or "en")])
    for first, last in list(pairwise(found)):
        if _RANGE.fullmatch(text, first.end, last.start):
            found += _as_range(first, last)
    return found


def states(source: Figure, claimed: Figure) -> bool:
    """Whether the source's figure is the claim's, or one that the claim has fairly rounded."""
    if source.currency and claimed.currency and source.currency != claimed.currency:
        return False
    if math.isclose(source.value, claimed.value):
        return True
    if claimed.is_year:  # a unit of ten is a decade
        return source.is_year and claimed.value <= source.value < claimed.value + claimed.unit
    if source.is_year and not claimed.hedge:
        return False
    low, high = _LEEWAY.get(claimed.hedge or "", (1, 1))
    slack = min(claimed.unit / 2, claimed.value / 4)  # a half is no rounding of one
    is_rounded = source.unit < claimed.unit and abs(source.value - claimed.value) <= slack
    return is_rounded or low * claimed.value <= source.value <= high * claimed.value


def is_alike(source: Figure, claimed: Figure) -> bool:
    """Whether the source's figure could stand in the place of the claim's."""
    same_kind = (source.is_year, source.is_percent) == (claimed.is_year, claimed.is_percent)
    return same_kind and claimed.value / 10 <= source.value <= claimed.value * 10


def with_hedge(figure: Figure, text: str) -> Figure:
    if text.startswith("+", figure.end):
        return figure._replace(hedge="over")
    hedge = _HEDGE.search(text[max(0, figure.start - 20) : figure.start])
    return figure._replace(hedge=hedge.lastgroup) if hedge else figure


def _in_digits(text: str, language: str | None) -> Iterator[Figure]:
    for found in _DIGITS.finditer(text):
        before, digits = text[max(0, found.start() - 8) : found.start()], found["digits"]
        money = _CURRENCY.search(before)
        is_a_name = _NAMED.search(before) and not (money or _PERIOD_OR_VERSION.search(before))
        if is_a_name or len(digits) > _MAX_DIGITS:
            continue
        start, percent = found.start() - len(money[0] if money else ""), bool(found["percent"])
        scale = SCALES.get((found["scale"] or found["letter"] or "").strip().casefold(), 1)
        scale = _OF_MONEY.get((found["letter"] or "").casefold(), scale) if money else scale
        currency = money and (money[1] or _SIGNS.get(money[2]))
        is_plain = not (money or percent or scale > 1)
        is_year = is_plain and len(digits) == 4 and digits.isdigit() and "1000" < digits < "2200"
        for value, unit in _readings(digits, language):
            if found["power"]:
                power = int(found["power"].replace("−", "-"))
                is_times = "10^" in found[0][len(digits) :]
                value, unit = (
                    (value * 10.0**power, unit * 10.0**power)
                    if is_times
                    else (_raised(value, power), 0)
                )
            unit = 10 if is_year and found["decade"] else unit
            figure = Figure(
                start, found.end(), value * scale, unit * scale, scale, percent, is_year
            )
            yield figure._replace(currency=currency)
            if found["letter"] and not money:  # 5m may be metres
                yield Figure(start, found.end(), value, unit)


def _raised(base: float, power: int) -> float:
    return base**power if 0 < base <= 100 else base


def _readings(digits: str, language: str | None) -> list[tuple[float, float]]:
    """Each value that the digits may have, with the worth of the last one."""
    *groups, last = re.split("[.,]", re.sub(r"[^\d.,]", "", digits))
    marks, whole = re.findall("[.,]", digits), float("".join(groups) + last)
    decimal = whole / 10 ** len(last), 10.0 ** -len(last)
    if not marks:
        return [(whole, 1)]
    if len(marks) > 1 and len(set(marks)) == 1:  # a large number, a version or a list
        if len(last) == 3:
            return [_round(whole)]
        version = float("".join(part.zfill(3) for part in (*groups, last)))
        return [(version, 0)] if marks[0] == "." else [(float(n), 1) for n in (*groups, last)]
    if len(marks) > 1 or len(last) != 3 or groups[0] in ("", "0") or len(groups[0]) > 3:
        return [decimal]
    if language is None:
        return [_round(whole)] if marks == [","] else [_round(whole), decimal]
    return [decimal] if (marks == [","]) == (language in _COMMA_FOR_DECIMALS) else [_round(whole)]


def _round(whole: float) -> tuple[float, float]:
    """48,000 is a figure to the nearest thousand, as "48 thousand" would be. So is 50,000."""
    digits = f"{whole:.0f}"
    zeros = min(len(digits) - len(digits.rstrip("0")), len(digits) - 2)
    return whole, 10**zeros if zeros >= 3 else 1


def _in_words(text: str, language: str) -> Iterator[Figure]:
    words = WORDS.get(language, {})
    for found in _at_words(_spelt(language), {*words, "a", "half"}, text) if words else ():
        total = group = 0.0
        unit = 1
        for word in re.findall(r"\w+", found["words"].casefold()):
            if word in words:
                group, unit = group + words[word], 1
            elif word == "half":
                group += 0.5
            elif (unit := SCALES.get(word, 1)) > 100:
                total, group = total + (group or 1) * unit, 0
            elif unit > 1:
                group = (group or 1) * unit
        yield Figure(
            *found.span(), total + group, unit, unit, bool(found["percent"]), in_words=True
        )


def _at_words(
    pattern: re.Pattern[str], first_words: set[str], text: str
) -> Iterator[re.Match[str]]:
    """The pattern's matches, tried only at these words, which is several times faster."""
    lower, end = text.replace("İ", "I").lower(), 0  # that one letter would become two
    for word in re.finditer(r"\b(?:" + "|".join(sorted(first_words)) + r")\b", lower):
        if word.start() >= end and (found := pattern.match(text, word.start())):
            end = found.end()
            yield found


@functools.cache
def _spelt(language: str) -> re.Pattern[str]:
    word = "|".join(sorted(WORDS[language], key=len, reverse=True))
    scale = r"(?:hundred|thousand|million|billion|trillion|dozen|millionen|millions|millones)"
    small = rf"(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty[ -](?=[a-z]{{3,7}}\b))?(?:{word})"
    first = rf"{small}(?: and a half)?|(?:half )?a(?= {scale})"
    return re.compile(
        rf"\b(?P<words>(?:{first})(?: {scale}(?: (?:and )?{small}\b(?! {scale}s))?){{0,6}})\b"
        r"(?P<percent> per ?cent\b)?",
        re.I,
    )


def loose_figures(text: str) -> Iterator[Figure]:
    """What a source may say in place of a figure, as "doubled" or "two thirds"."""
    for found in _at_words(_LOOSE, _LOOSE_STARTS, text):
        if (word := found["word"].casefold()) in LOOSE:
            yield Figure(*found.span(), LOOSE[word], in_words=True)
        else:
            times = WORDS["en"].get((found["times"] or "").casefold(), 1)
            yield Figure(*found.span(), times * SHARES[word], 0.1, is_percent=True, in_words=True)


def _as_range(first: Figure, last: Figure) -> list[Figure]:
    """In "3 to 5 million" the first is in millions too, and in "2019-20" the last is a year."""
    if first.is_year and last.value < 100 and last.scale == 1 and not last.is_percent:
        return [last._replace(value=first.value // 100 * 100 + last.value, is_year=True)]
    if first.scale == 1 and not first.is_year and (last.scale > 1 or last.is_percent):
        scaled = first._replace(value=first.value * last.scale, unit=first.unit * last.scale)
        return [scaled._replace(scale=last.scale, is_percent=last.is_percent)]
    return []
