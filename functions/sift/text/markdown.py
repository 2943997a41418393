"""Cutting Markdown into passages that can each be read alone."""

import re
from typing import NamedTuple

from sift.text.plain import cut_point

SEPARATOR = "\n\n"

_HEADING = re.compile(r"#{1,6} ")
_FENCE = re.compile(r"`{3,}")
_TABLE_HEAD = re.compile(r"\|.*\n\|[ :|-]+\n")


class Passage(NamedTuple):
    text: str
    heading: str  # of the section that it is in


def passages_of(markdown: str, size: int) -> list[Passage]:
    """Short blocks of one section are joined and long ones split, to at most `size` characters."""
    passages: list[Passage] = []
    heading, held = "", ""
    for block in _blocks(markdown):
        starts_section = bool(_HEADING.match(block))
        # A heading is worth little without what follows it, so that block leaves room for it.
        room = size - len(held) - len(SEPARATOR)
        for part in _parts(block, room if held == heading and 2 * room > size else size):
            if held and (starts_section or len(held) + len(SEPARATOR) + len(part) > size):
                passages.append(Passage(held, heading))
                held = ""
            held = f"{held}{SEPARATOR}{part}" if held else part
            heading = part if starts_section else heading
    return [*passages, Passage(held, heading)] if held else passages


def split(text: str, size: int) -> list[str]:
    parts, start = [], 0
    while start < len(text):
        end = cut_point(text, start, size)
        parts.append(text[start:end].rstrip().lstrip("\n"))
        start = end
    return [part for part in parts if part]


def _blocks(markdown: str) -> list[str]:
    """The text between blank lines, except that fenced code is one block."""
    blocks: list[list[str]] = []
    fence = ""
    for chunk in markdown.split(SEPARATOR):
        if fence:
            blocks[-1].append(chunk)
        else:
            blocks.append([chunk])
            fence = opening[0] if (opening := _FENCE.match(chunk)) else ""
        if chunk.endswith(fence):
            fence = ""
    return [SEPARATOR.join(chunks) for chunks in blocks]


def _parts(block: str, size: int) -> list[str]:
    """Each part of a long table repeats its head, and each part of long code its fences."""
    before = after = ""
    if head := _TABLE_HEAD.match(block):
        before = head[0]
    elif (fence := _FENCE.match(block)) and block.endswith(f"\n{fence[0]}"):
        before, after = block[: block.index("\n") + 1], f"\n{fence[0]}"
    room = size - len(before) - len(after)
    if len(block) <= size or 2 * room < size:
        return split(block, size)
    body = block[len(before) : len(block) - len(after)]
    return [f"{before}{part}{after}" for part in split(body, room)]
