"""Text as the terms by which it is matched to a query, in any script."""

import functools
import itertools
import re
import unicodedata

# Thai, Lao, Myanmar, Khmer, Chinese, Japanese and Korean do not set words apart with spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # \w leaves out their vowel signs
# Left to `re` to compile on first use: such wide ranges would slow every cold start.
_RUNS = f"([{_UNSPACED}]+)|((?:[^\\W_{_UNSPACED}]|[{_INDIC}])+(?:#|\\+\\+)?)"
_ASCII_WORD = re.compile(r"[a-z0-9]++(?:#|\+\+)?")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ENDINGS = re.compile(r"(?<=...)(ing|ies|ed|es|s|e|y)$")
_STEM_LENGTH = 7


def terms(text: str) -> list[str]:
    """Rough stems without case or accents, and overlapping pairs in a script with no spaces."""
    if text.isascii():
        return [*map(_stem, _ASCII_WORD.findall(text.lower()))]
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    found: list[str] = []
    for unspaced, word in re.findall(_RUNS, unicodedata.normalize("NFC", bare)):
        found += [_stem(word)] if word else [*unspaced, *map("".join, itertools.pairwise(unspaced))]
    return found


@functools.lru_cache(20_000)
def _stem(word: str) -> str:
    return _ENDINGS.sub("", word)[:_STEM_LENGTH]


def bare_words(text: str) -> str:
    """The text as it is compared with a quotation: its letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text.casefold()))
