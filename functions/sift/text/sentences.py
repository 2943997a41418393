"""Markdown as its sentences, each with the lines that it cannot be understood without."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A line, and those that only continue its sentence, as in text that was wrapped to a margin.
_LINE = re.compile(r"[^\n]+(?:(?<=[^\n]{40})(?<![.!?:|`])\n(?=[a-zà-ÿ])[^\n]+)*")
_HEADING = re.compile(r"#{1,6} ")
_FENCE = re.compile(r"[ >-]*(`{3,})")
_RULE = re.compile(r"\n[ >]*\|[ :|-]+(?=\n|$)")
_ITEM = re.compile(r"[\s>]*(?:(?:[-*]|\d+[.)]) )?")
_BULLET = re.compile(r"[\s>]*(?:[-*]|\d+[.)]) ")
_LONGEST_LINE = 20_000  # the splitter's time grows faster than a line's length


class Sentence(NamedTuple):
    """A table's row and a line of code count as sentences too."""

    start: int
    end: int
    heading: int | None = None  # the index of its section's heading
    frame: tuple[
        int, ...
    ] = ()  # the indexes of its table's header, list's lead-in or code's fences
    is_label: bool = False  # a heading, a header or a fence, which says nothing alone


def sentences_of(text: str, language: str) -> list[Sentence]:
    found: list[Sentence] = []
    heading, header, lead_in, position = None, None, None, 0
    while line := _LINE.search(text, position):
        start, position = line.span()
        if fence := _FENCE.match(line[0]):
            position = _add_code(text, line, fence[1], heading, found)
        elif _HEADING.match(line[0]):
            heading, lead_in = len(found), None
            found.append(Sentence(start, position, is_label=True))
        elif not line[0].lstrip("> ").startswith("|"):
            is_item = bool(_BULLET.match(line[0]))
            frame = (lead_in,) if is_item and lead_in is not None else ()
            spans = split_line(line[0], language)
            found += [
                Sentence(start + first, start + last, heading, frame) for first, last in spans
            ]
            header, lead_in = (
                None,
                lead_in if is_item else len(found) - 1 if line[0].endswith(":") else None,
            )
        elif rule := _RULE.match(text, position):
            header, position = len(found), rule.end()
            found.append(Sentence(start, position, heading, is_label=True))
        else:
            found.append(Sentence(start, position, heading, () if header is None else (header,)))
    return found


def split_line(line: str, language: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends. The first includes any bullet or number."""
    from sentencex import segment  # type: ignore[import-untyped]

    start, end = 0, _ITEM.match(line).end()  # type: ignore[union-attr]
    while end < len(line):
        piece = line[end : end + _LONGEST_LINE].replace("\n", " ")
        stop = end + len(piece)
        for sentence in filter(None, map(str.strip, segment(language, piece))):
            if (at := piece.find(sentence, len(piece) - (stop - end))) >= 0:
                first = stop - len(piece) + at
                end = first + len(sentence)
                yield first if start else 0, end
                start = end
        end = stop


def _add_code(
    text: str, opening: re.Match[str], fence: str, heading: int | None, found: list[Sentence]
) -> int:
    """Returns where the code ends."""
    closing = re.compile(rf"^[ >]*{fence}$", re.M).search(text, opening.end())
    end = closing.start() if closing else len(text)
    lines = [line.span() for line in re.compile(r"[^\n]+").finditer(text, opening.end(), end)]
    frame = (len(found), len(found) + len(lines) + 1) if closing else (len(found),)
    found.append(Sentence(*opening.span(), heading, is_label=True))
    found += [Sentence(start, stop, heading, frame) for start, stop in lines]
    if closing:
        found.append(Sentence(*closing.span(), heading, is_label=True))
    return closing.end() if closing else end
