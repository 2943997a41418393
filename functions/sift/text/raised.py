"""Raised and lowered text on one line, so that 10⁵ never becomes 105."""

import re

_AS_WRITTEN = re.compile(r"st|nd|rd|th|[eè]me|e|er|re|[oaºª]|tm|sm|[^\w+−-]+|\[.*\]|[$£€]\w*", re.I)
# What has no power: the end of a clause, a sum of money, a share or a year.
_TAKES_A_NOTE = re.compile(r"([.,;:!?%\"”’»]|[$£€¥] ?[\d.,]+|\b(19|20)\d\d)$")
_TIGHT = re.compile(r"[+−–-]?(\d+([.,]\d+)?|[^\W\d]+)|[+−-]|\([^()]*\)")


def raised(before: str, text: str, is_note: bool = False) -> str:
    """A power as `^2`, and a note's mark as `[2]`. `before` is the text that it follows."""
    follows_a_letter = before[-1:].isalpha()
    if not text or (
        _AS_WRITTEN.fullmatch(text) and not (follows_a_letter and len(text) == 1 and text.isalpha())
    ):
        return text
    is_a_list_of_notes = before[-3:].isalpha() and re.fullmatch(r"\d+([,–] ?\d+)+", text)
    if is_note or is_a_list_of_notes or _TAKES_A_NOTE.search(before[-30:]):
        return f"[{text}]"
    return f"^{grouped(text)}"


def lowered(before: str, text: str) -> str:
    """H2O is clear as it is. The base of a number, or an index, is not."""
    is_clear = not text or (text.isdigit() and not before[-1:].isdigit())
    return text if is_clear else f"_{grouped(text)}"


def grouped(text: str) -> str:
    return text if _TIGHT.fullmatch(text) else f"({text})"
