"""Characters that a reader does not see, but a judge or an agent would."""

import re
import unicodedata

# Controls, lone surrogates, annotation marks and all of Unicode's default-ignorable code points.
_RUN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    "\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0"
    "\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*+[A-Za-z]")
_EMOJI = re.compile(
    "[©®‼⁉™ℹ↔-↙↩↪⌚⌛⌨⏏⏩-⏺Ⓜ▪▫▶◀◻-◾☀-➿⤴⤵⬅-⬇⬛⬜⭐⭕〰〽㊗㊙\U0001f000-\U0001faff]"
)
_ARABIC_PAIR = re.compile("[\u0620-\u06ff\u0750-\u077f\u08a0-\u08ff]{2}")
_KEYCAP = re.compile("[0-9#*]\u20e3")
_VIRAMA = 9  # a combining class. Indic scripts use joiners only beside such a mark
_ZWNJ, _ZWJ, _TEXT_STYLE, _EMOJI_STYLE = "\u200c\u200d\ufe0e\ufe0f"
_FIRST_TAG = 0xE0000
_FLAGS = tuple(
    "".join(chr(_FIRST_TAG + ord(letter)) for letter in f"{region}\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
)
_MAY_STAY = {_ZWNJ, _ZWJ, _TEXT_STYLE, _EMOJI_STYLE, _FLAGS[0][0]}

# Two ways to write unseen: a tag character mirrors ASCII, and a variation selector is a byte.
_SELECTORS = [*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)]
_ALPHABETS = (
    (
        re.compile("[\U000e0000-\U000e007f]+"),
        {_FIRST_TAG + b: b for b in range(127)} | {0xE007F: 32},
    ),
    (re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]+"), {c: b for b, c in enumerate(_SELECTORS)}),
)


def visible(text: str) -> str:
    """Without terminal codes, or any invisible character that spelling and emoji do not need."""
    if text.isascii() and text.isprintable():
        return text
    return _RUN.sub(_needed, _TERMINAL_CODES.sub("", text))


def _needed(found: re.Match[str]) -> str:
    run, start, end = found[0], found.start(), found.end()
    first = run[0]
    if first not in _MAY_STAY or not start:
        return ""
    before, after = found.string[start - 1], found.string[end : end + 1]
    if before == "🏴" and run.startswith(_FLAGS):
        return run[: len(_FLAGS[0])]
    style = first if first in (_TEXT_STYLE, _EMOJI_STYLE) else ""
    if _EMOJI.match(before):
        joins = run.startswith(_ZWJ, len(style)) and _EMOJI.match(after)
        return style + _ZWJ if joins else style
    if first in (_ZWNJ, _ZWJ):
        return first if _spelling_joins(before, after) else ""
    return style if _KEYCAP.match(before + after) else ""


def _spelling_joins(before: str, after: str) -> bool:
    pair = before + after
    is_indic = "\u0900" <= before <= "\u0dff" and _VIRAMA in map(unicodedata.combining, pair)
    return is_indic or bool(_ARABIC_PAIR.match(pair))


def smuggled(text: str) -> str:
    """What the text's invisible characters spell, if anything."""
    if text.isascii():
        return ""
    spelt = ("".join(letters.findall(text)).translate(table) for letters, table in _ALPHABETS)
    return " ".join(part.encode("latin-1").decode(errors="ignore") for part in spelt).strip()
