"""Reading the file that a user gives to a command, however it was saved."""

import contextlib
import csv
import io
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from sift.errors import InputError

MAX_FILE_BYTES = 50_000_000
MAX_ITEMS = 10_000
DELIMITERS = "\t;|,"  # a comma loses a tie, because it may be a decimal point
_LINES_ABOVE_HEADER = 30
_LINK = re.compile(r"\s*(https?://\S+|www\.\S+|[\w.-]+\.[a-z]{2,}/\S*)\s*", re.I)
_REST_OF_URL = re.compile(r"[_+-]|\S*[=%]|\S*[a-z]\S*/|\d+\.\d{3}")


class UserFile(NamedTuple):
    name: str
    data: bytes

    @classmethod
    def read(cls, path: Path) -> "UserFile":
        is_stdin = str(path) == "-"
        name = "Standard input" if is_stdin else str(path)
        with contextlib.nullcontext(sys.stdin.buffer) if is_stdin else path.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            message = f"{name} is over the limit of {MAX_FILE_BYTES:,} bytes."
            raise InputError(message, "too_large", 413)
        return cls(name, data)

    def text(self) -> str:
        """With its line ends made alike."""
        text = UnicodeDammit(self.data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
        if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
            raise InputError(f"{self.name} is not a text file. Save it as text or CSV, in UTF-8.")
        return io.StringIO(text, newline=None).read()


def rows(text: str, delimiter: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row of a table, with the line that it starts on."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    table = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in table:
            yield line, row
            line = table.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {line} is not valid CSV: {error}.") from error


def delimiter_of(text: str) -> str | None:
    """The one that most of the first rows hold. A tie goes to one that precedes links."""
    lines = [line for line in re.sub(r'"[^"]*"', "", text[:20_000]).split("\n") if line.strip()]
    counts = {mark: sum(mark in line for line in lines) for mark in DELIMITERS}
    best = max(counts, key=lambda mark: (counts[mark], sum(f"{mark}http" in s for s in lines)))
    return best if 2 * counts[best] > len(lines) else None


def is_table(text: str) -> bool:
    """Whether most of the first rows have a link as one of several cells."""
    if not (delimiter := delimiter_of(text)):
        return False
    first = [row for _, row in rows(text[:20_000], delimiter) if any(row)]
    linked = [row for row in first if len(row) > 1 and any(map(_LINK.fullmatch, row))]
    # A list of addresses that hold commas, or Markdown's table or footnotes, is neither.
    is_plain = all(_REST_OF_URL.match(row[1]) and row[0].startswith("http") for row in linked)
    is_markdown = bool(re.search(r"^([ |:]*-{3}[ |:-]*$|\[\^?\w+\]:? )", text[:20_000], re.M))
    has_header = len(first) > len(linked)
    return (
        len(first) > 1
        and 2 * len(linked) >= len(first)
        and not is_markdown
        and (has_header or not is_plain)
    )


class Table(NamedTuple):
    """A table whose header names its columns. Titles and notes may stand above the header."""

    names: list[str]
    rows: Iterator[tuple[int, list[str]]]
    header_line: int

    @classmethod
    def find(cls, text: str, key_names: Collection[str]) -> "Table | None":
        """None unless one of the first lines has a column with one of these names."""
        lines = text.split("\n", _LINES_ABOVE_HEADER)
        for above, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
            mark = max(DELIMITERS[::-1], key=line.count)
            names = [_name(cell) for cell in line[:5000].split(mark)]
            if not set(key_names).isdisjoint(names) and not line.startswith(("!", "# ")):
                below = "\n" * (above + 1) + "\n".join(lines[above + 1 :])
                body = rows(below, mark if len(names) > 1 else "\t", strict=True)
                return cls(names, (row for row in body if _is_filled(row[1], names)), above + 1)
        return None


def _name(cell: str) -> str:
    return "_".join(cell.lower().strip("\"' \t\xa0\ufeff").split())


def _is_filled(cells: list[str], names: list[str]) -> bool:
    """Blank rows, comments and a repeated header say nothing."""
    is_said = "".join(cells).strip() and not cells[0].lstrip().startswith(("#", "```"))
    return bool(is_said) and [*map(_name, cells)] != names
