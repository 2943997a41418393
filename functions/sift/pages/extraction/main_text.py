"""Choosing which blocks of a page are its main content.

Furniture is dropped by its names, the innermost element that holds most of the remaining prose is
taken, and the lines in it that are only links are dropped.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, compress

from sift.pages.extraction.furniture import droppable_share
from sift.pages.extraction.markdown import HEADINGS
from sift.pages.extraction.outline import Block, Box, Outline

_LABEL_LENGTH = 30  # a block counts as prose for what it has beyond this
_LISTING_PROSE = 1500
_MAX_LINKED_SHARE = 0.6
_ROOT_SHARE = 0.9
_MAX_INGREDIENTS = 60
_THREAD_ROOT_SHARE = 0.8
_NAMED_ROOT_SHARE = 0.4
_ARTICLE = re.compile(r"(?:article|entry|post|story|blog)[-_]{0,2}(?:body|content|text)", re.I)
_NEVER_ROOTS = {"blockquote", "dl", "li", "ol", "p", "ul"}


class _Sums:
    """A measure of each block, which can be summed over any box at once."""

    def __init__(self, values: Iterable[int]) -> None:
        self._before = [0, *accumulate(values)]
        self.total = self._before[-1]

    def share(self, box: Box) -> float:
        return (self._before[box.end] - self._before[box.start]) / (self.total or 1)


def main_blocks(outline: Outline, is_thread: bool) -> list[Block]:
    if not (blocks := outline.blocks):
        return []
    prose = [max(0, block.size - block.linked - _LABEL_LENGTH) for block in blocks]
    ingredients = [not outside for outside in _outside(_ingredient_lists(outline), len(blocks))]
    kept = _without_furniture(outline, prose, is_thread)
    worth = _Sums(value * keep for value, keep in zip(prose, kept, strict=True))
    # Where there is little prose, the links and the short lines are what the page has to say.
    if is_listing := worth.total < _LISTING_PROSE:
        worth = _Sums(block.size * keep for block, keep in zip(blocks, kept, strict=True))
    root = _root(outline, worth, is_thread)
    inside = compress(blocks[root.start : root.end], kept[root.start : root.end])
    chosen = _tidy([block for block in inside if is_listing or not _is_links(block)])
    if any(ingredients) and not any(compress(_among(blocks, chosen), ingredients)):
        chosen += compress(blocks, ingredients)  # they are often set in a sidebar, or apart
    if chosen and all(block.box.tag != "h1" for block in chosen):
        chosen[:0] = [block for block in blocks[: root.start] if block.box.tag == "h1"][-1:]
    return chosen or blocks


def _ingredient_lists(outline: Outline) -> list[Box]:
    named = (box for box in outline.boxes if "ngredient" in box.names and box.tag != "body")
    return [box for box in named if box.end - box.start < _MAX_INGREDIENTS]


def _among(blocks: list[Block], chosen: list[Block]) -> list[bool]:
    identities = set(map(id, chosen))
    return [id(block) in identities for block in blocks]


def _without_furniture(outline: Outline, prose: list[int], is_thread: bool) -> list[bool]:
    sums, headlines = _Sums(prose), _Sums(block.box.tag == "h1" for block in outline.blocks)
    limit = functools.cache(droppable_share)  # for this page only: a page repeats its names
    furniture = [
        box
        for box in outline.boxes
        if (share := sums.share(box)) < limit(box.tag, box.names, is_thread)
        and not (headlines.share(box) == 1 and share > 0.1)
    ]
    kept = _outside(furniture, len(prose))
    if sum(compress(prose, kept)) >= min(1000, 0.15 * sums.total):
        return kept
    # Next to nothing is left, so the names misled. Only the plainest are believed.
    plainest = (b for b in furniture if b.tag in ("aside", "footer") or "comments" in b.names)
    return _outside(plainest, len(prose))


def _outside(boxes: Iterable[Box], count: int) -> list[bool]:
    changes = [0] * (count + 1)
    for box in boxes:
        changes[box.start] += 1
        changes[box.end] -= 1
    return [not depth for depth in accumulate(changes[:count])]


def _root(outline: Outline, worth: _Sums, is_thread: bool) -> Box:
    """The innermost box that holds most of the worth, or less if it is named as the article."""
    kinds = Counter((box.tag, box.names) for box in outline.boxes if worth.share(box) > 0.1)
    for box in outline.boxes:
        share = worth.share(box)
        if share < _NAMED_ROOT_SHARE or box.end - box.start < 2 or box.tag in _NEVER_ROOTS:
            continue
        if share > (_THREAD_ROOT_SHARE if is_thread else _ROOT_SHARE):
            return box
        is_named = box.tag in ("article", "main") or _ARTICLE.search(box.names)
        # An article may come in several parts, and a listing has an `article` for each entry.
        if is_named and not is_thread and kinds[box.tag, box.names] < 2:
            return box
    return outline.boxes[-1]


def _is_links(block: Block) -> bool:
    return block.linked > _MAX_LINKED_SHARE * block.size and block.box.tag != "table"


def _tidy(blocks: list[Block]) -> list[Block]:
    """Drops a paragraph's copy for another screen size, and headings that have lost their text."""
    counts, seen, kept = Counter(block.markdown for block in blocks), set(), []
    for block in blocks:
        is_paragraph = block.size > _LABEL_LENGTH and block.box.tag not in ("pre", "li")
        if not (is_paragraph and block.markdown in seen and counts[block.markdown] <= 4):
            kept.append(block)
            seen.add(block.markdown)
    while kept and kept[-1].box.tag in HEADINGS:
        kept.pop()
    return kept
