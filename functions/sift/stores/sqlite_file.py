"""sift.db: opening it, and making it on the first write."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from sift.errors import Fault
from sift.stores.store import FORMAT_VERSION
from sift.transport.forking import fork_lock

# A child forked during a transaction would inherit SQLite's record of locks that nobody releases.
_ONE_AT_A_TIME = fork_lock()

_SCHEMA = f"""
PRAGMA journal_mode = WAL;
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


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self._path = path

    def pairs(self, query: str, *parameters: object) -> dict[str, str]:
        with self._faults():
            if not self._path.exists():
                return {}
        with self.transaction() as database:
            return dict(database.execute(query, parameters))

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._faults(), _ONE_AT_A_TIME:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.closing(sqlite3.connect(self._path)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise sqlite3.DatabaseError("written by a newer release of sift")
                # Tables are only ever added, so an earlier release can still open the file.
                if not database.execute("PRAGMA table_info(counters)").fetchone():
                    database.executescript(_SCHEMA)
                database.execute("PRAGMA synchronous = NORMAL")
                yield database

    @contextlib.contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise Fault("the local store failed", detail=f"{self._path}: {error}") from error
