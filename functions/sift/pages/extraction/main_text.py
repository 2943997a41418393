"""Choosing which blocks of a page are its main content."""

import re
from itertools import accumulate

from sift.pages.extraction.outline import Block, Box, Outline

_FURNITURE_TAGS = {"aside", "footer", "figcaption", "menu"}
_FURNITURE = set(
    """ad ads advert advertisement banner bio breadcrumb breadcrumbs caption complementary consent
    contentinfo cookie cookies credit dialog disqus dropdown footer gdpr login masthead menu
    meta modal nav navbar navigation newsletter pager pagination popular popup promo recommended
    related share sharing sidebar signature signup skip social subscribe tags toc toolbar
    trending""".split()
)
_COMMENTS = {"comment", "comments", "commentlist", "respond"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
P = {
    "short": 30,
    "share": 0.8,
    "guard": 0.5,
    "links": 0.6,
    "cguard": 0.15,
    "linkw": 1.0,
    "boxlinks": 0.6,
}


def main_blocks(outline: Outline, is_thread: bool) -> list[Block]:
    blocks = outline.blocks
    if not blocks:
        return []
    worth = [_worth(block) for block in blocks]
    kept = _without_furniture(outline, worth, is_thread)
    root = _root(outline, [value * keep for value, keep in zip(worth, kept, strict=True)])
    chosen = [blocks[n] for n in range(root.start, root.end) if kept[n]]
    return (
        [b for b in chosen if b.linked <= P["links"] * b.size or b.box.tag == "table"]
        or chosen
        or blocks
    )


def _worth(block: Block) -> float:
    return max(0, block.size - P["linkw"] * block.linked - P["short"])


def _without_furniture(outline: Outline, worth: list[float], is_thread: bool) -> list[bool]:
    before = [0, *accumulate(worth)]
    kept = [True] * len(worth)
    for box in outline.boxes:
        words = {w.lower() for w in _WORD.findall(box.names)}
        share = (before[box.end] - before[box.start]) / (before[-1] or 1)
        if (share < P["guard"] and (box.tag in _FURNITURE_TAGS or words & _FURNITURE)) or (
            not is_thread and words & _COMMENTS and share < 0.9
        ):
            kept[box.start : box.end] = [False] * (box.end - box.start)
    return kept


def _root(outline: Outline, worth: list[float]) -> Box:
    before = [0, *accumulate(worth)]
    for box in outline.boxes:
        if (
            box.end - box.start > 1
            and before[box.end] - before[box.start] > P["share"] * before[-1]
        ):
            return box
    return outline.boxes[-1]
