"""Overrides in sift.db, one row for each."""

import uuid
from collections.abc import Collection, Mapping
from pathlib import Path

from sift.stores.overrides import StoredOverrides
from sift.stores.sqlite_file import SqliteFile


class SqliteOverrides:
    def __init__(self, path: Path) -> None:
        self._file = SqliteFile(path)

    def read(self, known: StoredOverrides | None = None) -> StoredOverrides:
        # The version is read first, so an edit between the two reads is seen again next time.
        version = self._file.pairs("SELECT name, version FROM versions").get("overrides")
        if known and known.version == version:
            return known
        return StoredOverrides(version, self._file.pairs("SELECT key, value FROM overrides"))

    def edit(self, put: Mapping[str, str], delete: Collection[str] = ()) -> None:
        with self._file.transaction() as database:
            database.executemany("REPLACE INTO overrides VALUES (?, ?)", put.items())
            database.executemany("DELETE FROM overrides WHERE key = ?", [(k,) for k in delete])
            database.execute("REPLACE INTO versions VALUES ('overrides', ?)", (uuid.uuid4().hex,))
