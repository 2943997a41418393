"""A Markdown report as its paragraphs, list items, headings and rows."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from sift.citations.markup import block_parser, is_closed

Kind = Literal["text", "heading", "item", "row", "code"]
# A line that starts a paragraph of its own, although no blank line stands above it.
_OWN_LINE = re.compile(
    r"\s*(\||—|"
    r"\\?\[\^?[\w-]{1,20}\\?\]:?\s(?=\S)(?![a-z]+[ .,][^/]*$)|\[\\?\[\d|\d{1,4}\\?[.)]\s|[-*+•]\s)"
)
_RULE = re.compile(r"[\s|:-]*")
_ITEM = re.compile(r"[\s>]*(?:[-*+•]|(\d{1,4})\\?[.)])\s+")
_CONTAINERS = re.compile(r"^[ \t]*(?:> ?)*")


class Paragraph(NamedTuple):
    text: str  # in Markdown
    line: int
    kind: Kind = "text"
    number: str | None = None  # as written before a list's item
    level: int = 0  # of a heading


def paragraphs_of(
    text: str, env: dict[str, Any], line: int = 1, fences: bool = True
) -> Iterator[Paragraph]:
    """Fills `env` with the link definitions."""
    lines, heading = text.split("\n"), 0
    for block in block_parser(fences).parse(text, env):
        first, last = block.map or (0, 0)
        if block.type == "inline" and heading:
            yield Paragraph(block.content, line + first, "heading", level=heading)
        elif block.type in ("inline", "html_block", "definition"):
            yield from _split(lines[first:last], line + first)
        elif block.type == "fence" and (
            not is_closed(block, lines) or block.info in ("md", "markdown")
        ):
            yield from paragraphs_of(block.content, env, line + first + 1, fences=False)
        elif block.type == "fence":
            yield Paragraph(block.content, line + first + 1, "code")
        heading = int(block.tag[1]) if block.type == "heading_open" else 0


def _split(lines: list[str], line: int) -> Iterator[Paragraph]:
    lines = [_CONTAINERS.sub("", each) for each in lines]
    if len(lines) > 2 and "|" in lines[1] and "-" in lines[1] and _RULE.fullmatch(lines[1]):
        lines = [f"|{each.removeprefix('|')}" if "|" in each else each for each in lines]
    # In a list of references that is not Markdown, each line is one.
    is_list = all(
        len(each) > 60 and re.search(r"(19|20)\d\d", each) and each[0].isupper() for each in lines
    )
    starts = [n for n, each in enumerate(lines) if not n or is_list or _OWN_LINE.match(each)]
    for first, last in zip(starts, [*starts[1:], len(lines)], strict=True):
        text = "\n".join(lines[first:last])
        if item := _ITEM.match(text):
            yield Paragraph(text[item.end() :], line + first, "item", item[1])
        elif not _RULE.fullmatch(text):
            yield Paragraph(text, line + first, "row" if text.startswith("|") else "text")
