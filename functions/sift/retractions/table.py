"""Reading the Retraction Watch CSV, as it is published or as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sift.errors import InputError
from sift.retractions.identifiers import doi, pmid
from sift.text.plain import one_line

COLUMNS = ("OriginalPaperDOI", "OriginalPaperPubMedID", "RetractionNature", "RetractionDate")
NATURES = ("retraction", "expression of concern", "reinstatement", "correction")
_LINES_ABOVE_HEADER = 20


class Row(NamedTuple):
    """One notice. The DOI and PMID are the paper's, and not the notice's own."""

    line: int
    doi: str | None
    pmid: str | None
    nature: str
    date: str


def read_rows(data: bytes) -> list[Row]:
    # Identifiers are ASCII, so a title in another encoding does no harm.
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace", newline="")
    header_line, delimiter, header = _header(lines)
    places = [header.index(name.lower()) for name in COLUMNS]
    reader, rows, width = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [], 0
    try:
        for cells in reader:
            if any(map(str.strip, cells[1:])) or (cells[:1] and cells[0].isdigit()):
                width = len(cells)
                values = [cells[place] if place < width else "" for place in places]
                rows.append(_row(header_line + reader.line_num, *values))
    except csv.Error as error:
        raise InputError(f"Line {header_line + reader.line_num} is not CSV: {error}.") from error
    # A spreadsheet may leave out a row's last empty cells, but then it ends the line.
    needed = max(places) + 1 if data.endswith((b"\n", b"\r")) else len(header)
    if rows and width < needed:
        raise InputError(f"It is cut short, in the middle of line {rows[-1].line:,}.")
    return rows


def _header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    opening = ""
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), start=1):
        opening = opening or one_line(line[:200], 40)
        delimiter = max(",;\t|", key=line.count)
        names = re.sub(r"[^a-z,;\t|]", "", line[:5000].lower()).rstrip(delimiter).split(delimiter)
        missing = [name for name in COLUMNS if name.lower() not in names]
        if not missing:
            return number, delimiter, names
        if len(missing) < len(COLUMNS):
            raise InputError(f"It has no column {' or '.join(missing)}.")
    if not opening:
        raise InputError("It is empty.")
    raise InputError(
        f"It must be CSV in UTF-8, with the columns {', '.join(COLUMNS)}, but it begins"
        f" '{opening}'."
    )


def _row(line: int, paper_doi: str, paper_pmid: str, nature: str, date: str) -> Row:
    return Row(line, doi(paper_doi), pmid(paper_pmid), " ".join(nature.lower().split()), date)
