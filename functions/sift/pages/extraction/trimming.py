"""Dropping what the main content holds that is not its own: copies, buttons' labels and teasers."""

from collections import Counter

from sift.pages.extraction.furniture import ELSEWHERE_HEADING
from sift.pages.extraction.markdown import HEADINGS
from sift.pages.extraction.outline import Block

_LABEL_LENGTH = 30
_LABEL_COPIES = 3
_TEASER_LENGTH = 350
_ELSEWHERE_SHARE = 0.4


def trimmed(blocks: list[Block], is_listing: bool, is_thread: bool) -> list[Block]:
    blocks = _without_copies(blocks, is_thread)
    if not is_listing:
        blocks = _without_pointers(blocks)
    while blocks and blocks[-1].box.tag in HEADINGS:  # it has lost its text
        blocks.pop()
    return blocks


def _size(blocks: list[Block]) -> int:
    return sum(block.size for block in blocks)


def _without_copies(blocks: list[Block], is_thread: bool) -> list[Block]:
    """A copy under the same headings is for another size of screen, or is a post's own buttons."""
    counts, seen, kept = Counter(block.markdown for block in blocks), set(), []
    headings: dict[str, str] = {}
    for block in blocks:
        text, tag = block.markdown, block.box.tag
        if tag in HEADINGS or (tag == "p" and block.size <= _LABEL_LENGTH and text[-1].isalnum()):
            headings = {level: own for level, own in headings.items() if level < tag} | {tag: text}
        if block.size <= _LABEL_LENGTH:
            is_copy = is_thread and counts[text] >= _LABEL_COPIES and tag not in ("pre", "p")
        else:
            place = (*headings.values(), text)
            is_copy = place in seen and counts[text] <= 4 and tag not in ("pre", "li")
            seen.add(place)
        if not is_copy:
            kept.append(block)
    return kept


def _without_pointers(blocks: list[Block]) -> list[Block]:
    """Drops a section such as "Related posts", with its subsections, as far as its box reaches."""
    kept, pointer = [], None
    for block in blocks:
        tag = block.box.tag
        if pointer and (
            (tag in HEADINGS and tag <= pointer.box.tag) or block.size > _TEASER_LENGTH
        ):
            pointer = None
        if tag in HEADINGS and ELSEWHERE_HEADING.fullmatch(block.markdown[:80]):
            pointer = block
        if not pointer or (block.box.parent is pointer.box.parent and tag == "p"):
            kept.append(block)
    return kept if _size(kept) > (1 - _ELSEWHERE_SHARE) * _size(blocks) else blocks
