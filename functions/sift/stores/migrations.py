"""Every format that the local databases have had, and how each becomes today's.

A database's `user_version` is the number of its migrations that have run. To change a format, add
a migration at the end of its list. Never change one that has been released.
"""

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from sift.stores.sqlite_file import (
    CACHE_NAME,
    EDITS_NAME,
    ERRORS,
    Damaged,
    check,
    connect,
    connect_read_only,
)

Migration = Callable[[sqlite3.Connection], None]


def create_edit_tables(database: sqlite3.Connection) -> None:
    for table in (
        "preset_edits (pattern TEXT PRIMARY KEY, bucket TEXT NOT NULL)",
        "overrides (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
        "versions (name TEXT PRIMARY KEY, version TEXT NOT NULL)",
    ):
        database.execute(f"CREATE TABLE {table}")


def drop_the_checksum(database: sqlite3.Connection) -> None:
    """It is compared one last time, so that damage cannot replace a sound backup."""
    query = "DELETE FROM versions WHERE name = 'checksum of overrides' RETURNING version"
    for (checksum,) in database.execute(query).fetchall():
        rows = dict(database.execute("SELECT * FROM overrides"))
        if checksum != str(zlib.crc32("\n".join(map(str, [*rows, *rows.values()])).encode())):
            raise Damaged("the overrides do not match their checksum")


def create_cache_tables(database: sqlite3.Connection) -> None:
    for definition in (
        "TABLE verdicts (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires_at INTEGER NOT NULL)",
        "INDEX verdicts_by_expiry ON verdicts (expires_at)",
        "TABLE counters (name TEXT, day TEXT, count INTEGER, PRIMARY KEY (name, day))",
    ):
        database.execute(f"CREATE {definition}")


EDITS: Sequence[Migration] = (create_edit_tables, drop_the_checksum)
CACHE: Sequence[Migration] = (create_cache_tables,)


def version(database: sqlite3.Connection, migrations: Sequence[Migration]) -> int:
    found: int = database.execute("PRAGMA user_version").fetchone()[0]
    if found > len(migrations):
        raise sqlite3.DatabaseError("written by a newer release. Upgrade sift")
    return found


def migrate(database: sqlite3.Connection, migrations: Sequence[Migration]) -> None:
    for migration in migrations[version(database, migrations) :]:
        migration(database)
    database.execute(f"PRAGMA user_version = {len(migrations)}")


# In version 1, sift.db held the cache as well as the edits, and its backup was gzipped JSON.
_EDIT_TABLES = ("preset_edits", "overrides", "versions")


def load_edits(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    """Fills an empty database with the edits of any version, and migrates them."""
    if version(source, EDITS) > 1:
        check(source)
        source.backup(target)
    else:
        migrate(target, EDITS[:1])
        _copy_tables(source, target, _EDIT_TABLES)
    migrate(target, EDITS)


def load_json_backup(path: Path, target: sqlite3.Connection) -> bool:
    """Does what `load_edits` does, if the file is a version 1 backup."""
    if not (data := path.read_bytes()).startswith(b"\x1f\x8b"):
        return False
    migrate(target, EDITS[:1])
    try:
        document = json.loads(zlib.decompress(data, wbits=31))
        for table in _EDIT_TABLES:
            target.executemany(f"INSERT INTO {table} VALUES (?, ?)", document[table].items())
    except (zlib.error, ValueError, KeyError) as error:
        raise Damaged(error) from error
    migrate(target, EDITS)
    return True


def upgrade_cache(cache: sqlite3.Connection, folder: Path) -> None:
    """A new cache takes over the verdicts and counts of a version 1 sift.db, if there is one."""
    if version(cache, CACHE) < len(CACHE):
        cache.execute("BEGIN IMMEDIATE")
        is_new = not version(cache, CACHE)  # another process may have come first
        migrate(cache, CACHE)
        if is_new:
            with contextlib.suppress(*ERRORS), connect_read_only(folder / EDITS_NAME) as shared:
                _copy_tables(shared, cache, ("counters", "verdicts"))
        cache.commit()


def is_in_wal_mode(path: Path) -> bool:
    """Version 1 was. SQLite is not asked, because in that mode it needs room to write."""
    with path.open("rb") as file:
        return file.read(19)[18:] == b"\x02"


def leave_shared_file(edits: sqlite3.Connection, folder: Path) -> None:
    """Folds version 1's write-ahead log into the file, and lets the cache take its share."""
    edits.execute("PRAGMA journal_mode = DELETE")
    with contextlib.suppress(*ERRORS), connect(folder / CACHE_NAME) as cache:
        upgrade_cache(cache, folder)


def refuse_incomplete_edits(path: Path) -> None:
    """Version 1 left this note when it had recovered only part of the overrides."""
    with contextlib.suppress(FileNotFoundError):
        if (note := Path(f"{path}.lost")).read_bytes().split() != [b"preset_edits"]:
            raise sqlite3.DatabaseError(
                f"some overrides may be lost. Delete {note} to use those that were saved"
            )


def _copy_tables(
    source: sqlite3.Connection, target: sqlite3.Connection, tables: Sequence[str]
) -> None:
    for table in tables:
        # The first release had only the verdicts and the presets.
        if columns := source.execute(f"PRAGMA table_info({table})").fetchall():
            check(source, table)
            rows = source.execute(f"SELECT * FROM {table}")
            target.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(columns))})", rows)
