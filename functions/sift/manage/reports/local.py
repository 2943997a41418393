"""Running the saved queries on the local log, through DuckDB."""

import glob
import logging
import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import duckdb

from sift.errors import InputError
from sift.manage.reports.catalog import Answer, SavedQuery
from sift.observations.schema import LOG_COLUMNS, TABLE

_CONFIG = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "preserve_insertion_order": "false",
    "memory_limit": "700MB",  # past it, DuckDB spills to a temporary folder
    "threads": str(min(4, os.cpu_count() or 1)),  # each holds buffers of its own
}

log = logging.getLogger(__name__)


def ask_log(path: Path, queries: Sequence[SavedQuery], since: str) -> list[Answer]:
    with (
        tempfile.TemporaryDirectory() as spill,
        duckdb.connect(config={**_CONFIG, "temp_directory": spill}) as database,
    ):
        database.execute("SET enable_progress_bar = false")
        _load(database, path, " ".join(query.sql for query in queries))
        answers = []
        for query in queries:
            cursor = database.execute(query.sql, [since])
            columns = [column[0] for column in cursor.description]
            answers.append(Answer(query, columns, [list(row) for row in cursor.fetchall()]))
        return answers


def _load(database: duckdb.DuckDBPyConnection, path: Path, sql: str) -> None:
    """Parses the log once, keeping only the columns that the queries name."""
    named = {"id", "ts", *re.findall(r"\w+", re.sub(r"--.*", "", sql))}
    kinds = {name: kind.replace("array<string>", "string[]") for name, kind in LOG_COLUMNS.items()}
    columns = {name: kind for name, kind in kinds.items() if name in named and "<" not in kind}
    try:
        database.execute(
            f"CREATE TABLE {TABLE} AS SELECT *, substr(ts, 1, 10) AS dt FROM read_json("
            "?, columns = ?, format = 'newline_delimited', ignore_errors = true,"
            " maximum_object_size = 1048576)",  # ample for a record, and faster than the default
            [glob.escape(str(path)), columns],
        )
    except duckdb.Error as error:
        raise InputError(f"{path} cannot be read as an observation log: {error}") from error
    ((lines, records),) = database.execute(
        f"SELECT count(*), count(id || ts) FROM {TABLE}"
    ).fetchall()
    if lines and not records:
        raise InputError(f"{path} holds no whole observation. It must be sift's own log, in UTF-8.")
    if lines > records:
        log.warning("Skipped %d torn or unreadable line(s) in %s.", lines - records, path)
