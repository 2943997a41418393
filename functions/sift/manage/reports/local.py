"""Running the saved queries on the local log, through DuckDB."""

import glob
import io
import logging
import os
import re
import tempfile
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

import duckdb

from sift.errors import InputError
from sift.manage.reports.catalog import Answer, SavedQuery
from sift.observations.schema import LOG_COLUMNS, TABLE

_LONGEST_RECORD = 1 << 20  # ample, and faster than DuckDB's default
_CONFIG = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "preserve_insertion_order": "false",
    "threads": str(min(4, os.cpu_count() or 1)),  # each holds buffers of its own
}

log = logging.getLogger(__name__)


class LocalLog:
    """The log is parsed once, and after that only what was added to it."""

    def __init__(self, path: Path, sql: Iterable[str], memory: str = "700MB") -> None:
        """It keeps only the columns that `sql` names. Past `memory`, it spills to a folder."""
        named = {"id", "ts", *re.findall(r"\w+", re.sub(r"--.*", "", "\n".join(sql)))}
        kinds = {n: kind.replace("array<string>", "string[]") for n, kind in LOG_COLUMNS.items()}
        self._columns = {
            name: kind for name, kind in kinds.items() if name in named and "<" not in kind
        }
        self._path, self._lock = path, threading.Lock()
        self._folder = tempfile.TemporaryDirectory()
        limits = {"memory_limit": memory, "temp_directory": self._folder.name}
        self._database = duckdb.connect(config={**_CONFIG, **limits})
        self._database.execute("SET enable_progress_bar = false")
        self._database.execute("CREATE MACRO array_join(a, s) AS array_to_string(a, s)")  # Athena's
        self._read_to, self._opening = -1, b""

    def ask(self, queries: Sequence[SavedQuery], since: str) -> list[Answer]:
        with self._lock:
            self._catch_up()
        answers = []
        with self._database.cursor() as cursor:
            for query in queries:
                rows = cursor.execute(query.sql, [since, *query.values]).fetchall()
                columns = [column[0] for column in cursor.description]
                answers.append(Answer(query, columns, [list(row) for row in rows]))
        return answers

    def _catch_up(self) -> None:
        """A record that is read twice does no harm, since the queries count each id once."""
        with self._path.open("rb") if self._path.exists() else io.BytesIO() as file:
            opening, size = file.read(200), file.seek(0, os.SEEK_END)
            is_new = not (0 < self._read_to <= size and opening == self._opening)
            start = file.seek(max(0, size - _LONGEST_RECORD) if is_new else self._read_to)
            added = file.read(size - start)
        added = added[: added.rfind(b"\n") + 1]  # the last line may still be being written
        if is_new and size:
            self._load(f"CREATE OR REPLACE TABLE {TABLE} AS", self._path)
            self._check()
        elif is_new or added:
            (part := Path(self._folder.name, "added.jsonl")).write_bytes(added)
            self._load(
                f"CREATE OR REPLACE TABLE {TABLE} AS" if is_new else f"INSERT INTO {TABLE}", part
            )
        self._read_to, self._opening = start + len(added), opening

    def _load(self, into: str, path: Path) -> None:
        try:
            self._database.execute(
                f"{into} SELECT *, substr(ts, 1, 10) AS dt FROM read_json(?, columns = ?, format ="
                f" 'newline_delimited', ignore_errors = true,"
                f" maximum_object_size = {_LONGEST_RECORD})",
                [glob.escape(str(path)), self._columns],
            )
        except duckdb.Error as error:
            raise InputError(
                f"{self._path} cannot be read as an observation log: {error}"
            ) from error

    def _check(self) -> None:
        counts = f"SELECT count(*), count(id || ts) FROM {TABLE}"
        ((lines, records),) = self._database.execute(counts).fetchall()
        if lines and not records:
            raise InputError(
                f"{self._path} holds no whole observation. It must be sift's own log, in UTF-8."
            )
        if lines > records:
            log.warning("Skipped %d torn or unreadable line(s) in %s.", lines - records, self._path)
