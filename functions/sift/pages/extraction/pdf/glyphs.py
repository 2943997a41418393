"""A page's text, mended by where its glyphs stand. pdfium's own text ignores that.

Raised text is put between the characters RAISED and LEVEL, which the parent reads.
"""

import contextlib
import ctypes
import unicodedata
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

RAISED, LEVEL = "\x0e", "\x0f"
_ACCENTS = dict(
    zip(
        "´`ˆ^˜~¨¸ˇ˚˘˙˝¯˛",
        "\u0301\u0300\u0302\u0302\u0303\u0303\u0308\u0327\u030c\u030a\u0306\u0307\u030b\u0304\u0328",
        strict=True,
    )
)
_MAX_GLYPHS = 200_000
_REACH = 100  # glyphs back to an accent's letter, since pdfium puts a raised one after its line


@dataclass(slots=True)
class Glyph:
    index: int
    text: str
    x: float
    y: float  # of its baseline, upwards


def mended_glyphs(page: Any) -> list[Glyph]:
    with contextlib.closing(page.get_textpage()) as texts:
        glyphs = _glyphs(texts.raw)
        inked = [glyph for glyph in glyphs if not glyph.text.isspace()]
        _order_ligatures(inked)
        _join_accents(texts, glyphs, inked)
        _mark_raised(texts, glyphs, [glyph for glyph in inked if glyph.text])
    return glyphs


def _glyphs(texts: Any) -> list[Glyph]:
    x, y, glyphs = ctypes.c_double(), ctypes.c_double(), []
    for index in range(min(pdfium.FPDFText_CountChars(texts), _MAX_GLYPHS)):
        code = pdfium.FPDFText_GetUnicode(texts, index)
        if code != 32:
            pdfium.FPDFText_GetCharOrigin(texts, index, x, y)
        text = chr(code) if code < 0x110000 and not 0x0E <= code <= 0x12 else ""
        glyphs.append(Glyph(index, text, x.value, y.value))
    return glyphs


def _order_ligatures(inked: list[Glyph]) -> None:
    """pdfium reverses a right-to-left line, and with it the letters of each single glyph."""
    arabic = (g for g in inked if "\u0620" <= g.text <= "\u064a")
    for _, same_place in groupby(arabic, lambda glyph: (glyph.x, glyph.y)):
        ligature = list(same_place)
        for glyph, letter in zip(ligature, [g.text for g in reversed(ligature)], strict=True):
            glyph.text = letter


def _join_accents(texts: Any, glyphs: list[Glyph], inked: list[Glyph]) -> None:
    """TeX draws an accent as a glyph of its own, over its letter."""
    for place, accent in enumerate(inked):
        if not (mark := _ACCENTS.get(accent.text)):
            continue
        left, _, right, _ = texts.get_charbox(accent.index)
        for letter in inked[place + 1 : place + 2] + inked[max(0, place - _REACH) : place][::-1]:
            if abs(letter.y - accent.y) > 6:
                continue
            box = texts.get_charbox(letter.index, loose=True)
            if letter.text.isalpha() and box[0] < (left + right) / 2 < box[2]:
                letter.text = unicodedata.normalize("NFC", letter.text.replace("ı", "i") + mark)
                if (
                    abs(accent.index - letter.index) == 2
                    and glyphs[min(accent.index, letter.index) + 1].text.isspace()
                ):
                    _erase_between(glyphs, *sorted((accent.index, letter.index)))
                accent.text = ""
                break


def _mark_raised(texts: Any, glyphs: list[Glyph], inked: list[Glyph]) -> None:
    def height(glyph: Glyph) -> float:
        _, bottom, _, top = texts.get_charbox(glyph.index, loose=True)
        return float(top - bottom)

    base, top = None, Glyph(0, "", 0, 0)  # the glyph before the raised run, and its first
    for last, glyph in pairwise([*inked, Glyph(len(glyphs), "", 0, -1e6)]):
        if abs(rise := glyph.y - last.y) < 0.5:
            continue
        if base:
            if (
                rise < 0
                and abs(glyph.x - top.x) < 3
                and glyph.y < base.y
                and (last.text[-1] + glyph.text).isdigit()
            ):
                _erase_between(glyphs, last.index, glyph.index)  # a stacked fraction
                top.text, last.text = (
                    top.text.replace(RAISED, " "),
                    last.text.replace(RAISED, " ") + "/",
                )
            else:
                last.text += LEVEL
            if abs(glyph.y - base.y) < 0.5:  # the line goes on, though pdfium may have ended it
                _unbreak(glyphs, last.index, glyph.index)
            base = None
        elif rise < 0 and glyph.text:
            small, large = sorted((height(last), height(glyph)))
            if 0 < glyph.x - last.x < large and max(small, -rise) < 0.9 * large:
                # A note's own number at the start of its line, or else a subscript.
                is_note = height(last) == small
                last.text += " " if is_note else "_" * last.text[-1:].isdigit()
        elif rise > 0:
            size = height(last)
            is_beside = 0 < glyph.x - last.x < 2 * size and 0.15 * size < rise < 0.7 * size
            if is_beside and height(glyph) < 0.9 * size:
                _erase_between(glyphs, last.index, glyph.index)
                base, top, glyph.text = last, glyph, RAISED + glyph.text


def _erase_between(glyphs: list[Glyph], first: int, last: int) -> None:
    for glyph in glyphs[first + 1 : last]:
        glyph.text = ""


def _unbreak(glyphs: list[Glyph], first: int, last: int) -> None:
    if any(glyph.text for glyph in glyphs[first + 1 : last]):
        _erase_between(glyphs, first, last)
        glyphs[first + 1].text = "" if glyphs[last].text in ".,;:)" else " "
