"""The files of overrides that people keep: lists of sites, and CSV."""

import contextlib
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import starmap
from typing import NamedTuple

from sift.errors import InputError
from sift.inputs.files import Table, UserFile
from sift.manage.overrides.changes import Change, is_in_force, save
from sift.manage.overrides.entries import read_override
from sift.manage.overrides.rules import sites_in
from sift.models.overrides import Override
from sift.models.verdicts import TIERS
from sift.stores.overrides import OverrideStore

_COLUMNS = ("subject", "action", "tier", "note", "caller")
_SUBJECT_NAMES = (
    "subject",
    "domain",
    "domains",
    "host",
    "hostname",
    "site",
    "sites",
    "url",
    "urls",
    "website",
)
# Passing over such a cell would block a site that the file means to keep.
_RULING = re.compile(
    "|".join([*TIERS, r"(keep|tag|hide|allow|trust|white|permit|safe|good|boost)\w*|ok"])
)
_COMMENT = re.compile(r"^\s*[#!].*|\s+#.*")
# A spreadsheet would take these for a formula, a number or a date.
_NEEDS_GUARD = re.compile(r"""[=+\-@']|[\d\s.,/:%eE-]+$""")


class Defaults(NamedTuple):
    """What the lines of a list get, since they hold only a subject."""

    action: str | None
    tier: str | None
    note: str | None
    caller: str | None


@dataclass
class Imported:
    rules: list[Override] = field(default_factory=list)  # each says what it wants
    bare: list[Override] = field(default_factory=list)  # each only names a site
    problems: list[str] = field(default_factory=list)

    @contextlib.contextmanager
    def line(self, number: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.append(f"Line {number}: {error}")


def read_list(text: str, defaults: Defaults) -> Imported:
    found, lines = Imported(), text.split("\n")
    table = Table.find(text, _SUBJECT_NAMES)
    if table and len(table.names) > 1:
        above = _meaningful(lines[: table.header_line - 1])
        found.problems += [
            f"Line {n}: It stands above the header." for n, line in above if "sep=" not in line
        ]
        _read_table(table, defaults, found)
        return found
    for number, line in _meaningful(lines):
        with found.line(number):
            if not (table and number == table.header_line):
                subjects, action = sites_in(line)
                own = defaults._replace(action=action or defaults.action)
                found.bare += [read_override(subject, *own) for subject in subjects]
    return found


def _read_table(table: Table, defaults: Defaults, found: Imported) -> None:
    key = next(name for name in _SUBJECT_NAMES if name in table.names)
    for number, cells in table.rows:
        with found.line(number):
            if any(cells[len(table.names) :]):
                raise InputError("It has more cells than the header.")
            values = (cell.strip().removeprefix("'") for cell in cells)
            row = dict(zip(table.names, values, strict=False))
            action, tier, note, caller = map(row.get, Defaults._fields)
            own = note or row.get("notes") or defaults.note, caller or defaults.caller
            others = (cell.lower() for name, cell in row.items() if name not in (key, *_COLUMNS))
            if not (action or tier) and (ruling := next(filter(_RULING.fullmatch, others), None)):
                raise InputError(
                    f"It says '{ruling}' in a column that is not named action or tier."
                )
            if action or tier:
                found.rules.append(read_override(row.get(key, ""), action, tier, *own))
            else:
                found.bare.append(read_override(row.get(key, ""), *defaults[:2], *own))


def to_csv(overrides: Iterable[Override]) -> str:
    table = io.StringIO()
    rows = ([_guarded(cell or "") for cell in override[: len(_COLUMNS)]] for override in overrides)
    csv.writer(table).writerows([_COLUMNS, *rows])
    return table.getvalue()


def _meaningful(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Without comments, blank lines, or the block between `---` lines that opens a uBlacklist."""
    bare = [_COMMENT.sub("", line[:2000]).strip() for line in lines]
    skipped = bare.index("---", 1) + 1 if bare[:1] == ["---"] and "---" in bare[1:] else 0
    return ((n, line) for n, line in enumerate(bare, start=1) if line.strip(",;") and n > skipped)


def _guarded(cell: str) -> str:
    return f"'{cell}" if _NEEDS_GUARD.match(cell) else cell


def read_file(file: UserFile, given: Defaults) -> Imported:
    defaults = given._replace(action=given.action or (None if given.tier else "block"))
    read_override("example.com", *defaults)  # a bad option is one error, not one for each line
    return read_list(file.text(), defaults)


def save_list(store: OverrideStore, found: Imported, replace: bool) -> tuple[Change, str]:
    """Also says what was done. A bare entry leaves another rule alone, unless told to replace."""
    if not (found.rules or found.bare):
        raise InputError("The file holds no override that can be used. Nothing was changed.")
    stored = {} if replace else store.read().entries
    bare = {override.key: override for override in found.bare}
    spared = sum(key in stored and not is_in_force(each, stored) for key, each in bare.items())
    wanted = {k: v for k, v in bare.items() if k not in stored} | {o.key: o for o in found.rules}
    notes = [f"Imported {len({*bare, *wanted}) - spared:,}."]
    if spared:
        notes.append(f"Left alone {spared:,} that you already have a rule for; see --replace.")
    if found.problems:
        notes.append(f"Passed over {len(found.problems):,} that could not be used.")
    return save(store, wanted.values()), " ".join(notes)


def listed(stored: Mapping[str, str]) -> list[Override]:
    overrides = starmap(Override.from_stored, stored.items())
    return sorted(overrides, key=lambda override: (override.subject, override.caller or ""))
