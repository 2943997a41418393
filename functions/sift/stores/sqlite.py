"""The store on a laptop: verdicts and presets in sift.db."""

import json
import time
from collections.abc import Collection, Mapping
from pathlib import Path

from sift.stores.sqlite_file import SqliteFile
from sift.stores.store import StoredPresets


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self._file = SqliteFile(path)

    def read_verdicts(self, keys: Collection[str]) -> dict[str, str]:
        return self._file.pairs(
            "SELECT key, value FROM verdicts"
            " WHERE key IN (SELECT value FROM json_each(?)) AND expires_at > ?",
            json.dumps(list(keys)),
            time.time(),
        )

    def write_verdicts(self, values: Mapping[str, str], expires_at: int) -> None:
        with self._file.transaction() as database:
            database.execute("DELETE FROM verdicts WHERE expires_at <= ?", (time.time(),))
            rows = [(key, value, expires_at) for key, value in values.items()]
            database.executemany("REPLACE INTO verdicts VALUES (?, ?, ?)", rows)

    def clear_verdicts(self) -> int:
        self._file.check()  # a damaged cache is a likely reason to be here
        with self._file.transaction() as database:
            return database.execute("DELETE FROM verdicts").rowcount

    def read_presets(self) -> StoredPresets:
        return StoredPresets(None, self._file.pairs("SELECT pattern, bucket FROM preset_edits"))

    def edit_preset(self, pattern: str, bucket: str) -> None:
        with self._file.transaction() as database:
            database.execute("REPLACE INTO preset_edits VALUES (?, ?)", (pattern, bucket))
