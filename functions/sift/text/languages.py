"""Which language a text is in, by its script and its commonest words."""

import functools
import re
import unicodedata
from collections import Counter

from sift.text.words import terms

_COMMON_WORDS = {
    language: frozenset(words.split())
    for language, words in {
        "en": "the of and to in is was that for with by are has have from this it on as at were an",
        "de": "der die das und ist von mit den nicht ein eine im für auf wurde sich dem des auch",
        "fr": "le la les des de et est une du dans pour qui sur au par en sont été avec ont ce",
        "es": "el la los las de del y en que es una por con para se su fue al como más",
        "pt": "os da do das dos de em que uma para com não foi no na é são ao mais",
        "it": "il la di che della del per una è sono con nel gli le alla dei ha non più",
        "nl": "de het een van en dat op voor met zijn niet werd aan ook er bij naar",
        "pl": "w na się z że nie jest od przez oraz dla roku po jak",
        "sv": "och att det som är för på av med till har inte ett den",
        "tr": "ve bir bu için ile olarak olan daha çok gibi en",
        "id": "yang dan di dengan untuk dari ini pada adalah tidak dalam",
    }.items()
}
_SMALL_WORDS = """a s be been being had he she his her him they their them its or but not also which
    who when where while after before into than then there these those such can may will would
    about over more most other some both all only"""
_SCRIPTS = {
    "ARABIC": "ar",
    "CJK": "zh",
    "CYRILLIC": "ru",
    "DEVANAGARI": "hi",
    "GREEK": "el",
    "HANGUL": "ko",
    "HEBREW": "he",
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "THAI": "th",
}
_SAMPLE = 4000


def language_of(text: str) -> str | None:
    """None if the text does not show. A script stands for its commonest language."""
    middle = max(0, (len(text) - _SAMPLE) // 2)
    sample = text[middle : middle + _SAMPLE].lower()
    if not sample.isascii() and (language := _by_script(sample)):
        return language
    words = Counter(re.findall(r"[^\W\d]+", sample))
    scores = Counter(
        {name: sum(words[w] for w in common) for name, common in _COMMON_WORDS.items()}
    )
    (best, most), (_, second) = scores.most_common(2)
    return best if most > second else None


def _by_script(sample: str) -> str | None:
    scripts: Counter[str] = Counter()
    for letter, count in Counter(filter(str.isalpha, sample)).items():
        script = unicodedata.name(letter, "").partition(" ")[0]
        # One character of Chinese or Japanese says as much as several letters.
        scripts[_SCRIPTS.get(script, script)] += count * (3 if letter > "\u3000" else 1)
    best = max(scripts, key=scripts.__getitem__, default="LATIN")
    if best == "zh" and scripts["ja"]:
        return "ja"
    return None if best == "LATIN" else best.lower()


def is_common_word(term: str) -> bool:
    return term in _common_terms()


@functools.cache
def _common_terms() -> frozenset[str]:
    words = " ".join(
        [*(word for common in _COMMON_WORDS.values() for word in common), _SMALL_WORDS]
    )
    return frozenset(terms(words))
