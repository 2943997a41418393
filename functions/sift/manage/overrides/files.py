"""The files of overrides that people keep: domain lists, uBlacklist, hosts files and CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sift.errors import InputError
from sift.manage.overrides.entries import read_override
from sift.models.overrides import Override
from sift.text.plain import one_line

_COLUMNS = ("subject", "action", "tier", "note", "caller")
_HEADER = re.compile(r"""[\s"']*(subject|action|tier|note|caller)["'\s]*([,;\t])""", re.I)
_COMMENT = re.compile(r"^\s*[#!].*|\s+#.*")
_MATCH_PATTERN = re.compile(r"(?:\*|https?)://(?:\*\.)?(\S*?)/?\*?|\|\|([^\s^]+)\^", re.I)
_IP_ADDRESS = re.compile(r"\d+(\.\d+){3}|[0-9a-f]*:[0-9a-f:]+(%\w+)?")
_HOME_PAGE = re.compile(r"\*://[^/]+/")
_HEADINGS = ("subject", "domain", "domains", "host", "site", "url")
_THIS_MACHINE = re.compile(
    r"localhost(\.localdomain)?|local|broadcasthost|ip6-\w+|0\.0\.0\.0", re.I
)
# A spreadsheet would take these for a formula, a number or a date.
_NEEDS_GUARD = re.compile(r"""[=+\-@']|[\d\s.,/:%eE-]+$""")


class Defaults(NamedTuple):
    """What the lines of a list get, since they hold only a subject."""

    action: str | None
    tier: str | None
    note: str | None
    caller: str | None


def read_list(text: str, defaults: Defaults) -> tuple[list[Override], list[str]]:
    """The overrides, and a sentence for each line that could not be used."""
    lines = text.split("\n")
    start = next((n for n, line in enumerate(lines) if _is_header(line)), None)
    rows = _list_rows(lines, defaults) if start is None else _csv_rows(lines, start, defaults)
    overrides, problems = [], []
    for number, row in rows:
        try:
            if isinstance(row, str):
                raise InputError(row)
            overrides.append(read_override(*row))
        except InputError as error:
            problems.append(f"Line {number}: {error}")
    return overrides, problems


def to_csv(overrides: Iterable[Override]) -> str:
    table = io.StringIO()
    rows = ([_guarded(cell or "") for cell in override[: len(_COLUMNS)]] for override in overrides)
    csv.writer(table).writerows([_COLUMNS, *rows])
    return table.getvalue()


Row = tuple[str, str | None, str | None, str | None, str | None]
Rows = Iterator[tuple[int, Row | str]]  # text in place of a row says what is wrong with the line


def _is_header(line: str) -> bool:
    return bool(_HEADER.match(line)) and "subject" in line.lower()


def _csv_rows(lines: list[str], start: int, defaults: Defaults) -> Rows:
    header = _HEADER.match(lines[start])
    assert header
    above = (n for n, line in _meaningful(lines[:start]) if not line.startswith("sep="))
    yield from ((number, "It stands above the header.") for number in above)
    table = csv.reader(
        (f"{line}\n" for line in lines[start:]),
        delimiter=header[2],
        skipinitialspace=True,
        strict=True,
    )
    try:
        names = [name.strip().lower() for name in next(table)]
        if unknown := set(names) - {"", *_COLUMNS}:
            raise InputError(
                f"The column '{one_line(min(unknown), 40)}' is not one of"
                f" {', '.join(_COLUMNS)}. Rename or delete it."
            )
        for cells in table:
            if not "".join(cells).strip() or cells[0].lstrip().startswith("#"):
                continue
            row = {
                name: cell.strip().removeprefix("'")
                for name, cell in zip(names, cells, strict=False)
            }
            action, tier, note, caller = (row.get(name) for name in Defaults._fields)
            if not (action or tier):
                action, tier = defaults.action, defaults.tier
            note, caller = note or defaults.note, caller or defaults.caller
            whole = row.get("subject", ""), action, tier, note, caller
            too_long = any(cells[len(names) :])
            number = start + table.line_num
            yield number, "It has more cells than the header." if too_long else whole
    except csv.Error as error:
        raise InputError(f"Line {start + table.line_num} is not valid CSV: {error}.") from error


def _list_rows(lines: list[str], defaults: Defaults) -> Rows:
    for number, line in _meaningful(lines):
        first, *rest = line.split()
        if line.startswith("@"):
            yield number, "An exception (@) is not imported. To trust it, add it as keep."
        elif line.startswith(("/", "title")) and line.rstrip("i").endswith("/"):
            yield number, "A regular expression cannot be an override."
        elif _HOME_PAGE.fullmatch(line):
            yield number, "It matches only a home page, and an override would cover the site."
        elif number == 1 and line.lower() in _HEADINGS:
            continue
        elif rest and _IP_ADDRESS.fullmatch(first):  # a hosts file
            yield from ((number, (h, *defaults)) for h in rest if not _THIS_MACHINE.fullmatch(h))
        elif pattern := _MATCH_PATTERN.fullmatch(line):
            yield number, (pattern[1] or pattern[2] or line, *defaults)
        else:
            yield number, (line.strip('",;'), *defaults)


def _meaningful(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Without comments, blank lines, or the block between `---` lines that opens a uBlacklist."""
    bare = [_COMMENT.sub("", line[:2000]).strip() for line in lines]
    skipped = bare.index("---", 1) + 1 if bare[:1] == ["---"] and "---" in bare[1:] else 0
    return ((n, line) for n, line in enumerate(bare, start=1) if line.strip(",;") and n > skipped)


def _guarded(cell: str) -> str:
    return f"'{cell}" if _NEEDS_GUARD.match(cell) else cell
