"""Text as words, and as the themes of vocabulary.txt."""

import functools
import itertools
import re
from pathlib import Path
from typing import NamedTuple

from sift.text.sections import read_sections

NUMBER = re.compile(r"[0-9]+")

_YEAR = re.compile(r"\b(?:19[89]\d|20[0-3]\d)\b")
_WORD = re.compile(r"[^\W_]+|#")
_SCRIPT_RUN = re.compile(r"[0-9A-Za-z]+|[^0-9A-Za-z]+")


class Text(NamedTuple):
    text: str
    words: list[str]

    @classmethod
    def of(cls, text: str) -> "Text":
        text = text.lower()
        words = _WORD.findall(NUMBER.sub(_number, text))
        return cls(text, [piece for word in words for piece in _pieces(word)])

    def themes(self) -> list[str]:
        terms = itertools.chain(self.words, itertools.pairwise(self.words))
        theme_of = _theme_of_each()
        return sorted({theme_of[term] for term in terms if term in theme_of})


def words_in_site_name(name: str) -> list[str]:
    return _site_name_words().findall(name)


def _number(digits: re.Match[str]) -> str:
    return "YEAR" if _YEAR.match(digits.string, digits.start()) else "#"


def _pieces(word: str) -> list[str]:
    """A script with no spaces is cut into overlapping pairs of characters."""
    is_cjk = not word.isascii() and any("\u2e80" <= letter <= "\ud7af" for letter in word)
    if not is_cjk:
        return [word]
    return [
        piece
        for run in _SCRIPT_RUN.findall(word)
        for piece in ([run] if run.isascii() else map("".join, itertools.pairwise(run)))
    ]


@functools.cache
def _vocabulary() -> dict[str, list[str]]:
    return read_sections(Path(__file__).with_name("vocabulary.txt").read_text("utf-8"))


@functools.cache
def _site_name_words() -> re.Pattern[str]:
    return re.compile("|".join(_vocabulary()["site_name"]))


@functools.cache
def _theme_of_each() -> dict[object, str]:
    themes = {theme: words for theme, words in _vocabulary().items() if theme != "site_name"}
    return {
        tuple(term.split("_")) if "_" in term else term: theme
        for theme, terms in themes.items()
        for term in terms
    }
