"""Choosing which blocks of a page are its main content.

What is named as furniture is set aside, and the innermost element that holds most of the other
prose is taken. Within it, whatever reads as content comes back, and lines of links are dropped.
"""

import functools
import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, compress

from sift.pages.extraction.furniture import ELSEWHERE_HEADING, Sign, sign_of
from sift.pages.extraction.markdown import HEADINGS
from sift.pages.extraction.outline import Block, Box, Outline
from sift.pages.extraction.trimming import trimmed

_LABEL_LENGTH = 30  # a block counts as prose for what it has beyond this
_LISTING_PROSE = 1000
_MAX_LINKED_SHARE = 0.6
_ROOT_SHARE = 0.9
_THREAD_ROOT_SHARE = 0.8
_NAMED_ROOT_SHARE = 0.3
# An element with more of the page's prose than this is content, whatever it is called.
_CONTENT_SHARE = {Sign.NONE: 0, Sign.WEAK: 0.5, Sign.STRONG: 0.5, Sign.COMMENTS: 0.97}
# The prose that outweighs a name inside the content: with a heading of its own, and without.
_OUTWEIGHS = {Sign.WEAK: (10, 30), Sign.STRONG: (150, 600), Sign.COMMENTS: (math.inf,) * 2}
_MAX_INGREDIENTS = 60
_INGREDIENTS = re.compile(
    r"\W*(ingr[eé]di[eë]nt\w*|zutaten|材料|what you.{0,5} need)\b.{0,30}", re.I
)
_ARTICLE = re.compile(r"(?:article|entry|post|story|blog)[-_]{0,2}(?:body|content|text)", re.I)
_NEVER_ROOTS = {"blockquote", "dl", "li", "ol", "p", "ul"}


class _Sums:
    """A measure of each block, which can be summed over any box at once."""

    def __init__(self, values: Iterable[int]) -> None:
        self._before = [0, *accumulate(values)]
        self.total = self._before[-1]

    def of(self, box: Box) -> int:
        return self._before[box.end] - self._before[box.start]

    def share(self, box: Box) -> float:
        return (self._before[box.end] - self._before[box.start]) / (self.total or 1)


def main_blocks(outline: Outline, is_thread: bool) -> list[Block]:
    if not (blocks := outline.blocks):
        return []
    prose = [max(0, block.size - block.linked - _LABEL_LENGTH) for block in blocks]
    furniture = _furniture(outline, prose, is_thread)
    kept = _outside(furniture, len(blocks))
    worth = _Sums(value * keep for value, keep in zip(prose, kept, strict=True))
    # Where there is little prose, the links and the short lines are what the page has to say.
    if is_listing := worth.total < _LISTING_PROSE:
        worth = _Sums(block.size * keep for block, keep in zip(blocks, kept, strict=True))
    root = _root(outline, worth, is_thread)
    start = _start(outline, root)
    within = {box: sign for box, sign in furniture.items() if start <= box.start < root.end}
    kept = _outside(furniture.keys() - _content_after_all(outline, within, prose), len(blocks))
    inside = compress(blocks[start : root.end], kept[start : root.end])
    chosen = trimmed([b for b in inside if is_listing or not _is_links(b)], is_listing, is_thread)
    if chosen and all(block.box.tag != "h1" for block in chosen):
        chosen[:0] = [block for block in blocks[:start] if block.box.tag == "h1"][-1:]
    wanted = {id(block) for block in chosen + _ingredients(outline)}
    return [block for block in blocks if id(block) in wanted] or blocks


def _furniture(outline: Outline, prose: list[int], is_thread: bool) -> dict[Box, Sign]:
    sums, headlines = _Sums(prose), _Sums(block.box.tag == "h1" for block in outline.blocks)
    sign = functools.cache(sign_of)  # for this page only: a page repeats its names
    furniture = {
        box: found
        for box in outline.boxes
        if (found := sign(box.tag, box.names, is_thread))
        and (share := sums.share(box)) < _CONTENT_SHARE[found]
        and not (headlines.share(box) == 1 and share > 0.1)
    }
    if sum(compress(prose, _outside(furniture, len(prose)))) >= min(1000, 0.15 * sums.total):
        return furniture
    # Next to nothing is left, so the names misled. Only the plainest are believed.
    return {
        b: s for b, s in furniture.items() if b.tag in ("aside", "footer") or "comments" in b.names
    }


def _content_after_all(outline: Outline, named: dict[Box, Sign], prose: list[int]) -> set[Box]:
    """Prose or data with few links and nothing to click or fill in, and each entry's date."""
    blocks, proses = outline.blocks, _Sums(prose)
    sizes, links = _Sums([b.size for b in blocks]), _Sums([b.linked for b in blocks])
    dates = [box for box in named if box.end - box.start == 1 and re.search("date|meta", box.names)]
    copies = Counter(box.names for box in dates)
    content = {
        b for b in dates if copies[b.names] > 2 and re.search(r"\d", blocks[b.start].markdown)
    }
    for box, sign in named.items():
        if box.end == box.start:
            continue
        tags = {block.box.tag for block in blocks[box.start : min(box.end, box.start + 3)]}
        if (
            sign != Sign.COMMENTS
            and tags & {"table", "pre"}
            and links.of(box) < _MAX_LINKED_SHARE * sizes.of(box)
        ):
            content.add(box)
        elif links.of(box) < 0.2 * sizes.of(box) and not box.has_controls:
            needed = _OUTWEIGHS[sign][tags.isdisjoint(HEADINGS)]
            is_prose = proses.of(box) >= needed and box.tag != "figcaption"
            if is_prose or _is_its_subject(box, blocks[box.start]):
                content.add(box)
    return content


def _is_its_subject(box: Box, first: Block) -> bool:
    """Whether the name only repeats a heading, as `related-work` does "Related work"."""
    heading = re.findall(r"\w+", first.markdown.lower()) if first.box.tag in HEADINGS else []
    if (
        not heading
        or box.end - box.start < 2
        or heading[-1] in ("comments", "reviews", "newsletter")
    ):
        return False
    return "-".join(heading).rstrip("s") in box.names.lower() and not ELSEWHERE_HEADING.fullmatch(
        first.markdown
    )


def _outside(boxes: Iterable[Box], count: int) -> list[bool]:
    changes = [0] * (count + 1)
    for box in boxes:
        changes[box.start] += 1
        changes[box.end] -= 1
    return [not depth for depth in accumulate(changes[:count])]


def _root(outline: Outline, worth: _Sums, is_thread: bool) -> Box:
    """The innermost box that holds most of the worth, or less if it is named as the article."""
    large = [(box, share) for box in outline.boxes if (share := worth.share(box)) > 0.1]
    kinds = Counter((box.tag, box.names) for box, _ in large)
    for box, share in large:
        if share < _NAMED_ROOT_SHARE or box.end - box.start < 2 or box.tag in _NEVER_ROOTS:
            continue
        if share > (_THREAD_ROOT_SHARE if is_thread else _ROOT_SHARE):
            return box
        is_named = box.tag in ("article", "main") or _ARTICLE.search(box.names)
        # An article may come in several parts, and a listing has an `article` for each entry.
        if is_named and not is_thread and kinds[box.tag, box.names] < 2:
            return box
    return outline.boxes[-1]


def _start(outline: Outline, root: Box) -> int:
    """Where the text begins. If the comments are most of it, the post that they are on is first."""
    box: Box | None = root
    while box and sign_of(box.tag, box.names, False) != Sign.COMMENTS:
        box = box.parent
    above = outline.blocks[: root.start] if box else []
    return max((n for n, block in enumerate(above) if block.box.tag == "h1"), default=root.start)


def _ingredients(outline: Outline) -> list[Block]:
    """They are often set in a sidebar or a form, apart from the method."""
    blocks = outline.blocks
    lists: dict[tuple[str, ...], list[Block]] = {}
    for box in outline.boxes:
        if box.tag not in ("ul", "ol", "table") or not 0 < box.end - box.start < _MAX_INGREDIENTS:
            continue
        above = blocks[max(0, box.start - 1)]
        is_named = "ngredient" in f"{box.names} {box.parent and box.parent.names}"
        if is_named or _INGREDIENTS.fullmatch(above.markdown[:80]):
            items = blocks[box.start : box.end]
            if not all(map(_is_links, items)):  # a list that is printed twice is kept once
                lists.setdefault(
                    tuple(b.markdown for b in items), [above] * (above.box.tag in HEADINGS) + items
                )
    return [block for found in lists.values() for block in found]


def _is_links(block: Block) -> bool:
    return block.linked > _MAX_LINKED_SHARE * block.size and block.box.tag != "table"
