"""Opening a SQLite file, and saying what is wrong with one."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from sift.errors import Fault

EDITS_NAME = "sift.db"
CACHE_NAME = "cache.db"
LOCK_SECONDS = 10

# A damaged schema can put bytes that are not text into SQLite's own error message.
ERRORS = (sqlite3.Error, UnicodeDecodeError, OSError)
_MENDS = {
    sqlite3.SQLITE_BUSY: ". Another program is holding the file: close it",
    sqlite3.SQLITE_FULL: ". Free some space on the disk",
}
_DAMAGE_MESSAGES = ("Could not decode", "unsupported file format", "no such ")


class Damaged(sqlite3.DatabaseError):
    """A check found damage that SQLite raised no error for."""


def connect(path: Path | str, wait: float = LOCK_SECONDS) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(path, timeout=wait))


def connect_read_only(path: Path) -> contextlib.closing[sqlite3.Connection]:
    """Writes nothing. An ordinary reader of a database in WAL mode has to create two files."""
    has_log = any(has_content(Path(f"{path}-{log}")) for log in ("wal", "journal"))
    uri = f"{path.absolute().as_uri()}?mode=ro&{'readonly_shm' if has_log else 'immutable'}=1"
    return contextlib.closing(sqlite3.connect(uri, timeout=LOCK_SECONDS, uri=True))


def has_content(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except (FileNotFoundError, NotADirectoryError):
        return False


def check(database: sqlite3.Connection, table: str = "") -> None:
    """Runs SQLite's own check on one table, or on the whole database."""
    (finding,) = database.execute(f"PRAGMA quick_check({table or 1})").fetchone()
    if finding != "ok":
        raise Damaged("SQLite's check failed")


def is_damage(error: BaseException) -> bool:
    """Never true of a lock, a full disk or a permission."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return (
        code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        or isinstance(error, UnicodeDecodeError | Damaged)
        or str(error).startswith(_DAMAGE_MESSAGES)
    )


@contextlib.contextmanager
def faults(path: Path, if_damaged: str) -> Iterator[None]:
    """Turns SQLite's errors into a `Fault` that names the file."""
    try:
        yield
    except ERRORS as error:
        cause = f" is damaged ({error}). {if_damaged}" if is_damage(error) else f": {error}"
        cause += _MENDS.get(getattr(error, "sqlite_errorcode", 0), "")
        raise Fault("the local store failed", detail=f"{path}{cause}") from error
