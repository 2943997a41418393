"""A table that never splits a word or cuts one off, as Rich's own does when room is short."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from sift.cli.wrapping import hang, narrowest, wrap

_GAP = "  "
_PROSE_WIDTH = 20  # sentences in a narrower column are hard to read


@dataclass(frozen=True)
class Table:
    """Columns if their longest words fit side by side, and otherwise a paragraph for each row."""

    headers: list[Text]
    rows: list[list[Text]]
    title: str | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self._lines(options.max_width):
            yield from line.render(console, end="\n")

    def _lines(self, width: int) -> Iterator[Text]:
        if self.title:
            yield from wrap(Text(self.title, "bold"), width)
        columns = [[row[index] for row in self.rows] for index in range(len(self.headers))]
        gaps = len(_GAP) * (len(columns) - 1)
        if not (widths := _widths(self.headers, columns, width - gaps)):
            for row in self.rows:
                yield from _stacked(self.headers, row, width)
            return
        right = [any(cell.justify == "right" for cell in column) for column in columns]
        heading = list(map(wrap, self.headers, widths))
        height = max(map(len, heading))
        yield from _side_by_side([[Text()] * (height - len(h)) + h for h in heading], widths, right)
        yield Text("─" * (sum(widths) + gaps), "dim")
        for row in self.rows:
            yield from _side_by_side(list(map(wrap, row, widths)), widths, right)


def _side_by_side(cells: list[list[Text]], widths: list[int], right: list[bool]) -> Iterator[Text]:
    for parts in zip_longest(*cells, fillvalue=Text()):
        line = Text()
        for part, width, is_right in zip(parts, widths, right, strict=True):
            fill = " " * (width - part.cell_len)
            before, after = (fill, "") if is_right else ("", fill)
            line.append(before).append(part).append(after + _GAP)
        line.rstrip()
        yield line


def _widths(headers: list[Text], columns: list[list[Text]], room: int) -> list[int] | None:
    """Column widths, or None if none fit. Headings are wrapped first, then the widest cells."""
    least, unwrapped, most = [], [], []
    for header, cells in zip(headers, columns, strict=True):
        lines = {line for cell in cells for line in cell.plain.split("\n")}
        widest = max(map(cell_len, lines), default=0)
        least.append(max(min(widest, _PROSE_WIDTH), *map(narrowest, [header.plain, *lines])))
        unwrapped.append(max(widest, least[-1]))
        most.append(max(widest, header.cell_len))
    if sum(most) <= room:
        return most
    for cap in range(room, -1, -1):
        widths = [max(low, min(high, cap)) for low, high in zip(least, unwrapped, strict=True)]
        if sum(widths) <= room:
            return widths
    return None


def _stacked(headers: list[Text], row: Sequence[Text], width: int) -> list[Text]:
    """As many `heading: value` pairs on a line as fit, indented after the row's first line."""
    lines: list[Text] = []
    is_full = True
    for header, cell in zip(headers, row, strict=True):
        if not cell:
            continue
        pair = Text.assemble((f"{header.plain}: " if header else "", "dim"), cell)
        if is_full or "\n" in pair or lines[-1].cell_len + len(_GAP) + pair.cell_len > width:
            added = hang(Text(_GAP), pair, width)
            lines += added if lines else [added[0][len(_GAP) :], *added[1:]]
            is_full = len(added) > 1
        else:
            lines[-1].append(_GAP).append(pair)
    return lines
