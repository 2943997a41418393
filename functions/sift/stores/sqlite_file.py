"""sift.db: opening it, making it on the first write, and rebuilding it when it is damaged."""

import contextlib
import logging
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from sift.errors import Fault
from sift.stores.sqlite_recovery import (
    EDIT_TABLES,
    ERRORS,
    Recovery,
    is_damage,
    refuse_newer,
    verify,
)
from sift.stores.store import FORMAT_VERSION
from sift.transport.forking import fork_lock

# A child forked during a transaction would inherit SQLite's record of locks that nobody releases.
_ONE_AT_A_TIME = fork_lock()

# The transaction is left open, so that a new file gets its tables and its edits at once.
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS verdicts (
    key TEXT PRIMARY KEY, value TEXT NOT NULL, expires_at INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS verdicts_by_expiry ON verdicts (expires_at);
CREATE TABLE IF NOT EXISTS preset_edits (pattern TEXT PRIMARY KEY, bucket TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS overrides (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS versions (name TEXT PRIMARY KEY, version TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS counters (name TEXT, day TEXT, count INTEGER, PRIMARY KEY (name, day));
PRAGMA user_version = {FORMAT_VERSION};
"""
_WRITES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)

log = logging.getLogger(__name__)


class _Rebuilt(sqlite3.DatabaseError):
    """The damage showed partway through a transaction, which can now be tried again."""


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.recovery = Recovery(path)

    def pairs(self, query: str, *parameters: object) -> dict[str, str]:
        with self._faults():
            if not (self._path.exists() or self.recovery.copy.exists()):
                return {}
            try:
                found = self._read(query, parameters)
            except _Rebuilt:
                found = self._read(query, parameters)
            self._admit_loss(query)
            return found

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._faults(), self._transaction() as database:
            yield database

    def check(self) -> None:
        """Looks at the whole file, and rebuilds it if any part is damaged."""
        with self._faults(), _ONE_AT_A_TIME:
            if self._path.exists() and not self.is_read_only():
                self._mend()

    def is_read_only(self) -> bool:
        places = (self._path, self._path.parent)
        return any(place.exists() and not os.access(place, os.W_OK) for place in places)

    def _read(self, query: str, parameters: tuple[object, ...]) -> dict[str, str]:
        if not self.is_read_only():
            with self._transaction() as database:
                database.execute("BEGIN")  # the rows and their checksum, from one moment
                found = dict(database.execute(query, parameters))
                if query.endswith("FROM overrides"):
                    verify(database, found)
                return found
        # Unless a writer has left its log, an ordinary reader would have to create one.
        mode = "mode=ro" if Path(f"{self._path}-wal").exists() else "mode=ro&immutable=1"
        uri = f"{self._path.absolute().as_uri()}?{mode}"
        with _ONE_AT_A_TIME, contextlib.closing(sqlite3.connect(uri, uri=True)) as database:
            is_old = _version(database) and not _has_every_table(database)
            try:
                return dict(database.execute(query, parameters))
            except sqlite3.OperationalError as error:
                if is_old and str(error).startswith("no such table"):
                    return {}
                raise

    def _admit_loss(self, query: str) -> None:
        """What is left of the overrides must not pass for all of them."""
        lost = [table for table in self.recovery.lost_tables() if f"FROM {table}" in query]
        if lost == ["preset_edits"]:
            log.warning("%s: %s.", self._path, self.recovery.describe_loss())
        elif lost:
            raise sqlite3.DatabaseError(self.recovery.describe_loss())

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        if self.is_read_only():
            raise sqlite3.OperationalError("the file or its folder is read-only")
        with _ONE_AT_A_TIME:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with self._open() as database, database, self._copying_edits(database):
                    yield database
            except ERRORS as error:
                if not is_damage(error):
                    raise
                self._mend()
                raise _Rebuilt("it was damaged and has been rebuilt; try again") from error

    @contextlib.contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with self._lock(), contextlib.closing(sqlite3.connect(self._path)) as database:
            if self._is_ready(database):
                yield database
                return
        self._mend()
        with self._lock(), contextlib.closing(sqlite3.connect(self._path)) as database:
            yield database

    def _is_ready(self, database: sqlite3.Connection) -> bool:
        try:
            database.execute("PRAGMA synchronous = NORMAL")
            ready = _version(database) and _has_every_table(database)
        except ERRORS as error:
            if is_damage(error):
                return False
            raise
        return bool(ready) and self.recovery.copy.exists()

    @contextlib.contextmanager
    def _copying_edits(self, database: sqlite3.Connection) -> Iterator[None]:
        """The copy is written before the commit, so no other writer can come between the two."""
        written = set()

        def notice(action: int, table: str | None, *_: str | None) -> int:
            if action in _WRITES:
                written.add(table)
            return sqlite3.SQLITE_OK

        database.set_authorizer(notice)
        yield
        if not written.isdisjoint(EDIT_TABLES):
            # A second connection sees the rows as they were. Damage must not reach the copy.
            with contextlib.closing(sqlite3.connect(self._path)) as before:
                verify(before)
            self.recovery.save_edits(database)

    def _mend(self) -> None:
        """Makes, upgrades or rebuilds the file. Another process may just have done so."""
        with self._lock(alone=True):
            counters = self.recovery.set_aside() if self.recovery.is_damaged() else []
            with contextlib.closing(sqlite3.connect(self._path)) as database, database:
                is_new = not _version(database)
                # Tables are only ever added, so an earlier release can still open the file.
                database.executescript(_SCHEMA)
                if is_new:
                    self.recovery.restore_edits(database)
                database.executemany("REPLACE INTO counters VALUES (?, ?, ?)", counters)
                self.recovery.save_edits(database)

    @contextlib.contextmanager
    def _lock(self, alone: bool = False) -> Iterator[None]:
        """Keeps the file from being moved while in use. An empty database is a portable lock."""
        with contextlib.closing(sqlite3.connect(f"{self._path}.lock")) as lock:
            lock.execute("BEGIN EXCLUSIVE" if alone else "BEGIN")
            lock.execute("SELECT * FROM sqlite_master")
            yield

    @contextlib.contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError, OSError) as error:
            cause = f"it is damaged ({error})" if is_damage(error) else error
            raise Fault(
                "the local store failed",
                detail=f"{self._path}: {cause}",
                retry_after=0 if isinstance(error, _Rebuilt) else None,
            ) from error


def _version(database: sqlite3.Connection) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    refuse_newer(version)
    return version


def _has_every_table(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA table_info(counters)").fetchall())
