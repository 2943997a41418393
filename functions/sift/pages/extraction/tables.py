"""Tables of data as Markdown. A table that only lays out a page is left as its paragraphs."""

from sift.pages.extraction.outline import Block, Box, Outline

_LAYOUT = {"table", "pre", "blockquote", "form", "h1", "h2"}
_MAX_CELL_LENGTH = 1000
_MAX_COLUMNS = 100


def fold_table(table: Box, outline: Outline) -> None:
    """Replaces the blocks of the table that has just closed with one, if it holds data."""
    inside = _boxes_in(table, outline)
    rows = _rows(inside, outline.blocks) if inside else []
    if len(rows) < 2 or not 1 < max(map(len, rows)) <= _MAX_COLUMNS:
        return
    if max(len(cell) for row in rows for cell in row) > _MAX_CELL_LENGTH and not any(
        box.tag == "th" for box in inside
    ):
        return
    width = max(map(len, rows))
    rows[0] += [""] * (width - len(rows[0]))
    rows.insert(1, ["---"] * width)
    blocks = outline.blocks[table.start :]
    captions = [block for block in blocks if block.box.tag == "caption"]
    text = "\n".join(f"{table.indent}| {' | '.join(row)} |" for row in rows)
    whole = Block(text, sum(b.size for b in blocks), sum(b.linked for b in blocks), table)
    outline.blocks[table.start :] = [*captions, whole]
    del outline.boxes[-len(inside) :]


def _boxes_in(table: Box, outline: Outline) -> list[Box]:
    """Empty if any of them shows that the table is for layout."""
    inside = []
    for box in reversed(outline.boxes):
        if box.start < table.start or (box.start == box.end == table.start and box.tag == "table"):
            break
        if box.tag in _LAYOUT:
            return []
        inside.append(box)
    return inside[::-1]


def _rows(inside: list[Box], blocks: list[Block]) -> list[list[str]]:
    rows: list[list[str]] = []
    row: list[str] = []
    spans: dict[int, int] = {}  # for a column, the last row that a cell from above fills
    for box in inside:
        if box.tag in ("td", "th"):
            while spans.get(len(row), -1) >= len(rows):
                row.append("")
            columns, depth = box.span
            spans.update({len(row) + n: len(rows) + depth - 1 for n in range(columns)})
            text = " ".join(block.markdown.lstrip("#> ") for block in blocks[box.start : box.end])
            row += [text.replace("\n", " ").replace("|", "\\|")] + [""] * (columns - 1)
        elif box.tag == "tr":
            rows.append(row)
            row = []
        if len(row) > _MAX_COLUMNS:
            return []
    return [row for row in rows if any(row)]
