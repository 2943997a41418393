"""The store on a laptop: one SQLite file, made on the first write."""

import contextlib
import json
import sqlite3
import time
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from sift.errors import Fault
from sift.stores.store import FORMAT_VERSION, StoredPresets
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
PRAGMA user_version = {FORMAT_VERSION};
"""


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self._path = path

    def read_verdicts(self, keys: Collection[str]) -> dict[str, str]:
        return self._pairs(
            "SELECT key, value FROM verdicts"
            " WHERE key IN (SELECT value FROM json_each(?)) AND expires_at > ?",
            json.dumps(list(keys)),
            time.time(),
        )

    def write_verdicts(self, values: Mapping[str, str], expires_at: int) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM verdicts WHERE expires_at <= ?", (time.time(),))
            rows = [(key, value, expires_at) for key, value in values.items()]
            database.executemany("REPLACE INTO verdicts VALUES (?, ?, ?)", rows)

    def read_presets(self) -> StoredPresets:
        return StoredPresets(None, self._pairs("SELECT pattern, bucket FROM preset_edits"))

    def edit_preset(self, pattern: str, bucket: str) -> None:
        with self._transaction() as database:
            database.execute("REPLACE INTO preset_edits VALUES (?, ?)", (pattern, bucket))

    def _pairs(self, query: str, *parameters: object) -> dict[str, str]:
        with self._faults():
            if not self._path.exists():
                return {}
        with self._transaction() as database:
            return dict(database.execute(query, parameters))

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._faults(), _ONE_AT_A_TIME:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.closing(sqlite3.connect(self._path)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise sqlite3.DatabaseError("written by a newer release of sift")
                if version == 0:
                    database.executescript(_SCHEMA)
                database.execute("PRAGMA synchronous = NORMAL")
                yield database

    @contextlib.contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise Fault("the local store failed", detail=f"{self._path}: {error}") from error
