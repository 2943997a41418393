"""The stores on one machine: verdicts and counts in cache.db, presets and overrides in sift.db."""

import json
import sqlite3
import time
import uuid
from collections.abc import Collection, Mapping
from pathlib import Path

from sift.stores.overrides import (
    ANYTHING,
    StoredOverrides,
    Values,
    refuse_if_changed,
    refuse_too_many,
)
from sift.stores.sqlite_cache import CacheFile
from sift.stores.sqlite_edits import EditsFile
from sift.stores.sqlite_file import check
from sift.stores.store import StoredPresets
from sift.transport.deadline import Deadline


class SqliteStore:
    def __init__(self, folder: Path) -> None:
        self._cache = CacheFile(folder)
        self._edits = EditsFile(folder)

    def read_verdicts(self, keys: Collection[str]) -> dict[str, str]:
        query = (
            "SELECT key, value FROM verdicts"
            " WHERE key IN (SELECT value FROM json_each(?)) AND expires_at > ?"
        )
        parameters = json.dumps(list(keys)), time.time()
        return self._cache.run(lambda database: dict(database.execute(query, parameters)))

    def write_verdicts(self, values: Mapping[str, str], expires_at: int) -> None:
        def write(database: sqlite3.Connection) -> None:
            database.execute("DELETE FROM verdicts WHERE expires_at <= ?", (time.time(),))
            rows = [(key, value, expires_at) for key, value in values.items()]
            database.executemany("REPLACE INTO verdicts VALUES (?, ?, ?)", rows)

        self._cache.run(write)

    def clear_verdicts(self) -> int:
        self._cache.run(check)  # a damaged cache is a likely reason to be here
        return self._cache.run(lambda database: database.execute("DELETE FROM verdicts").rowcount)

    def read_presets(self) -> StoredPresets:
        with self._edits.reading() as database:
            check(database, "preset_edits")
            rows = database.execute("SELECT pattern, bucket FROM preset_edits")
            return StoredPresets(None, dict(rows))

    def edit_preset(self, pattern: str, bucket: str) -> None:
        with self._edits.editing() as database:
            database.execute("REPLACE INTO preset_edits VALUES (?, ?)", (pattern, bucket))


class SqliteOverrides:
    def __init__(self, folder: Path) -> None:
        self._edits = EditsFile(folder)

    def read(self, known: StoredOverrides | None = None) -> StoredOverrides:
        with self._edits.reading() as database:
            version = dict(database.execute("SELECT name, version FROM versions")).get("overrides")
            if known and known.version == version:
                return known
            check(database, "overrides")
            # As one value, since Python lets every other thread run between one row and the next.
            query = "SELECT json_group_object(key, value) FROM overrides"
            return StoredOverrides(version, json.loads(database.execute(query).fetchone()[0]))

    def edit(
        self, put: Mapping[str, str], delete: Collection[str] = (), expected: Values = ANYTHING
    ) -> None:
        count = "SELECT count(*) FROM overrides"
        with self._edits.editing() as database:
            value = "SELECT max(value) FROM overrides WHERE key = ?"
            refuse_if_changed(expected, lambda key: database.execute(value, [key]).fetchone()[0])
            (before,) = database.execute(count).fetchone()
            database.executemany("REPLACE INTO overrides VALUES (?, ?)", put.items())
            database.executemany("DELETE FROM overrides WHERE key = ?", [(k,) for k in delete])
            refuse_too_many(before, database.execute(count).fetchone()[0])
            database.execute("REPLACE INTO versions VALUES ('overrides', ?)", (uuid.uuid4().hex,))


class SqliteCounters:
    def __init__(self, folder: Path) -> None:
        self._cache = CacheFile(folder)

    def add(self, name: str, day: str, amount: int, limit: int, deadline: Deadline) -> int | None:
        """Counts on the caller's thread, so a request that gave up is never counted later."""
        upsert = (
            "INSERT INTO counters VALUES (?, ?, ?) ON CONFLICT (name, day)"
            " DO UPDATE SET count = count + excluded.count WHERE count < ? RETURNING count"
        )
        values = name, day, amount, limit
        rows = self._cache.run(lambda db: db.execute(upsert, values).fetchall(), deadline)
        return int(rows[0][0]) if rows else None
