"""What lets sift.db be rebuilt: a copy of the operator's edits, and salvage from a damaged file."""

import contextlib
import json
import logging
import os
import sqlite3
import time
import zlib
from pathlib import Path
from typing import Any

from sift.stores.files import write_atomically
from sift.stores.store import FORMAT_VERSION

EDIT_TABLES = ("preset_edits", "overrides", "versions")
_CHECKSUM = "checksum of overrides"  # a row of `versions`
# A damaged schema can put bytes that are not text into SQLite's own error message.
ERRORS = (sqlite3.Error, UnicodeDecodeError)

Rows = list[tuple[Any, ...]]
Edits = dict[str, dict[str, str]]

log = logging.getLogger(__name__)


class Altered(sqlite3.DatabaseError):
    """Damage inside a row, which SQLite does not notice."""


def is_damage(error: Exception) -> bool:
    """Never true of a lock, a full disk or a permission."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return (
        code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        or isinstance(error, UnicodeDecodeError | Altered)
        or str(error).startswith(("Could not decode", "unsupported file format"))
    )


def refuse_newer(version: int) -> None:
    if version > FORMAT_VERSION:
        raise sqlite3.DatabaseError("written by a newer release of sift")


def verify(database: sqlite3.Connection, overrides: dict[str, str] | None = None) -> None:
    if database.execute("PRAGMA table_info(versions)").fetchall():
        if overrides is None:
            overrides = _table(database, "overrides")
        if not _agree(overrides, _table(database, "versions")):
            raise Altered("the overrides do not match their checksum")


def _agree(overrides: dict[str, str], versions: dict[str, str]) -> bool:
    return _CHECKSUM not in versions or versions[_CHECKSUM] == _checksum(overrides)


def _checksum(overrides: dict[str, str]) -> str:
    try:
        return str(zlib.crc32("\n".join([*overrides, *overrides.values()]).encode()))
    except TypeError as error:
        raise Altered("an override is not text") from error


def _table(database: sqlite3.Connection, name: str) -> dict[str, str]:
    return dict(database.execute(f"SELECT * FROM {name}"))


class Recovery:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.copy = path.with_name(f"{path.name}.edits")
        self.loss_note = path.with_name(f"{path.name}.lost")

    def damaged_files(self) -> list[Path]:
        return sorted(self._path.parent.glob(f"{self._path.name}.damaged-*"))

    def lost_tables(self) -> list[str]:
        try:
            return self.loss_note.read_text("utf-8", "replace").split() or list(EDIT_TABLES)
        except FileNotFoundError:
            return []

    def describe_loss(self) -> str:
        return (
            "it was damaged, and some overrides or preset edits may be lost. Delete"
            f" {self.loss_note} to use those that were saved, and add the others again"
        )

    def save_edits(self, database: sqlite3.Connection) -> None:
        edits = {table: _table(database, table) for table in EDIT_TABLES}
        edits["versions"][_CHECKSUM] = checksum = _checksum(edits["overrides"])
        database.execute("REPLACE INTO versions VALUES (?, ?)", (_CHECKSUM, checksum))
        self._write_copy(edits)

    def restore_edits(self, database: sqlite3.Connection) -> None:
        """Fills a new database, such as one that was deleted or cut to nothing."""
        edits = self._read_copy()
        if edits is None and self.copy.exists():
            self._note_loss(list(EDIT_TABLES))
        for table, rows in (edits or {}).items():
            database.executemany(f"REPLACE INTO {table} VALUES (?, ?)", rows.items())

    def is_damaged(self) -> bool:
        try:
            with contextlib.closing(sqlite3.connect(self._path)) as database:
                refuse_newer(database.execute("PRAGMA user_version").fetchone()[0])
                if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                    return True
                for _ in database.iterdump():  # that check does not notice broken text
                    pass
                verify(database)
        except ERRORS as error:
            if is_damage(error):
                return True
            raise
        return False

    def set_aside(self) -> Rows:
        """Moves the damaged file once its edits are in the copy. Returns its counters."""
        with self._path.open("rb") as file:
            if (header := file.read(64)).startswith(b"SQLite format 3\0"):
                version = int.from_bytes(header[60:])
                refuse_newer(version if version < 256 else 0)  # a huge one is only more damage
        self._rescue_edits()
        counters, _ = self._salvage("counters")
        stamp = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
        aside = f"{self._path}.damaged-{stamp}-{os.urandom(2).hex()}"
        Path(f"{self._path}-shm").unlink(missing_ok=True)
        for suffix in ("-wal", "-journal", ""):
            with contextlib.suppress(FileNotFoundError):
                Path(f"{self._path}{suffix}").rename(aside + suffix)
        outcome = "Some edits may be lost" if self.lost_tables() else "Your edits were kept"
        log.warning("%s was damaged, and is now %s. %s.", self._path, aside, outcome)
        return [row for row in counters if len(row) == 3]

    def _rescue_edits(self) -> None:
        found = {table: self._salvage(table) for table in EDIT_TABLES}
        salvaged: Edits = {
            table: dict(row for row in rows if [*map(type, row)] == [str, str])
            for table, (rows, _) in found.items()
        }
        if edits := self._read_copy():
            # An earlier release edits presets without updating the copy.
            edits["preset_edits"] |= salvaged["preset_edits"]
        elif lost := [
            t for t, (rows, whole) in found.items() if not whole or len(rows) > len(salvaged[t])
        ]:
            self._note_loss(lost)
        if not edits and not _agree(salvaged["overrides"], salvaged["versions"]):
            self._note_loss(["overrides"])
        self._write_copy(edits or salvaged)

    def _salvage(self, table: str) -> tuple[Rows, bool]:
        """The rows that can be read from either end of a table, and whether that is all."""
        rows: Rows = []
        for order in ("", "ORDER BY 1 DESC"):
            try:
                with contextlib.closing(sqlite3.connect(self._path)) as database:
                    database.execute("PRAGMA writable_schema = ON")  # opens a file cut short
                    database.execute("PRAGMA query_only = ON")
                    for row in database.execute(f"SELECT * FROM {table} {order}"):
                        rows.append(row)
                return list(dict.fromkeys(rows)), True
            except ERRORS as error:
                if str(error).startswith("no such table"):
                    return [], self._is_from_an_earlier_release()
        return rows, False

    def _is_from_an_earlier_release(self) -> bool:
        """Whether the schema is sound and simply lacks the newer tables."""
        with contextlib.suppress(*ERRORS), contextlib.closing(sqlite3.connect(self._path)) as old:
            old.execute("SELECT * FROM preset_edits LIMIT 0")
            return not old.execute("PRAGMA table_info(counters)").fetchone()
        return False

    def _note_loss(self, tables: list[str]) -> None:
        write_atomically(self.loss_note, "\n".join({*tables, *self.lost_tables()}).encode())

    def _write_copy(self, edits: Edits) -> None:
        # As gzip, whose checksum shows when the copy itself is damaged.
        document = json.dumps({"format": FORMAT_VERSION, **edits}).encode()
        write_atomically(self.copy, zlib.compress(document, 1, wbits=31))

    def _read_copy(self) -> Edits | None:
        try:
            document = json.loads(zlib.decompress(self.copy.read_bytes(), wbits=31))
            refuse_newer(document["format"])
            return {table: dict(document[table]) for table in EDIT_TABLES}
        except (FileNotFoundError, zlib.error, ValueError, KeyError, TypeError):
            return None
