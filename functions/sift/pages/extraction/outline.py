"""A page as a flat list of text blocks, and the elements that hold them."""

from dataclasses import dataclass, field


@dataclass(slots=True, eq=False)
class Box:
    """An element that holds the blocks from `start` up to `end`."""

    tag: str
    names: str  # its classes, id and role
    parent: "Box | None"
    start: int
    end: int = 0
    indent: str = ""  # what starts each line inside it, for lists and quotations
    marker: str = ""  # what starts a list item's first line instead
    number: int = 1  # of an ordered list's next item
    span: tuple[int, int] = (1, 1)  # a cell's columns and rows
    outer_list: "Box | None" = None
    has_controls: bool = False  # a button or a form field


@dataclass(slots=True)
class Block:
    markdown: str
    size: int
    linked: int  # how much of its size is inside links
    box: Box
    starts_item: bool = False


@dataclass
class Outline:
    blocks: list[Block] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # in the order that they close
    unseen: list[str] = field(default_factory=list)  # labels for screen readers, and icons
    with_invisibles: list[str] = field(default_factory=list)  # blocks as they were written
    is_cut: bool = False

    def near_headline(self) -> list[str]:
        """The short lines where a byline would be."""
        for place, block in enumerate(self.blocks):
            if block.box.tag == "h1":
                near = self.blocks[place + 1 : place + 8] + self.blocks[max(0, place - 2) : place]
                return [b.markdown for b in near if b.size < 90 and b.box.tag not in ("pre", "td")]
        return []


def join_blocks(blocks: list[Block]) -> str:
    """A blank line separates blocks, except the items of one list."""
    parts, last = [], None
    for block in blocks:
        within = block.box.outer_list
        parts += [
            "\n" if block.starts_item and within and within is last else "\n\n",
            block.markdown,
        ]
        last = within
    return "".join(parts[1:])
