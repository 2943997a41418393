"""sift.db: the operator's overrides and presets, and their one backup. Neither is ever deleted."""

import contextlib
import logging
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from sift.stores import migrations
from sift.stores.sqlite_file import (
    EDITS_NAME,
    ERRORS,
    check,
    connect,
    connect_read_only,
    faults,
    has_content,
)
from sift.transport.forking import fork_lock

# A child forked during a transaction would inherit SQLite's record of locks that nobody releases.
_ONE_AT_A_TIME = fork_lock()

log = logging.getLogger(__name__)


class EditsFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / EDITS_NAME
        self.backup = folder / f"{EDITS_NAME}.edits"

    @contextlib.contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """If the file needs migrating and cannot be written, a copy in memory is migrated."""
        with self._faults(), _ONE_AT_A_TIME:
            if not self._is_current() and (has_content(self.path) or self.backup.exists()):
                with contextlib.suppress(*ERRORS), self._write_lock():
                    self._upgrade()
            with connect(self.path) if self._is_current() else self._in_memory() as database:
                database.execute("BEGIN")  # every query sees the same moment
                yield database

    @contextlib.contextmanager
    def editing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, and then a new backup."""
        with self._faults(), _ONE_AT_A_TIME, self._write_lock():
            self._upgrade()
            with connect(self.path) as database:
                check(database)  # so that a broken file never replaces the backup
                with database:
                    yield database
                try:
                    self._back_up(database)
                except ERRORS as error:
                    log.warning("The edit was saved, but %s was not: %s", self.backup, error)

    def _is_current(self) -> bool:
        if not has_content(self.path) or migrations.is_in_wal_mode(self.path):
            return False
        with connect(self.path) as database:
            return migrations.version(database, migrations.EDITS) == len(migrations.EDITS)

    def _upgrade(self) -> None:
        """Creates, restores or migrates the file, unless another process just has."""
        if self._is_current():
            return
        with self._in_memory() as edits, connect(self.path) as database:
            migrations.leave_shared_file(database, self.path.parent)
            self._back_up(edits)
            edits.backup(database)  # one transaction, so a crash leaves the old file or the new

    @contextlib.contextmanager
    def _in_memory(self) -> Iterator[sqlite3.Connection]:
        """The edits in today's format, from the file or, when that is gone, from the backup."""
        migrations.refuse_incomplete_edits(self.path)
        with connect(":memory:") as edits:
            if has_content(self.path):
                with connect_read_only(self.path) as source:
                    migrations.load_edits(source, edits)
            elif self.backup.exists():
                self._load_backup(edits)
            else:
                migrations.migrate(edits, migrations.EDITS)
            edits.commit()
            yield edits

    def _load_backup(self, edits: sqlite3.Connection) -> None:
        mend = f"It is the backup of {self.path}, which is gone. To start afresh, rename it"
        with faults(self.backup, mend):
            if not migrations.load_json_backup(self.backup, edits):
                with connect_read_only(self.backup) as source:
                    source.execute("SELECT * FROM overrides LIMIT 0")  # an empty file is damage
                    migrations.load_edits(source, edits)

    def _back_up(self, database: sqlite3.Connection) -> None:
        backup = self.backup.resolve()
        (draft := Path(f"{backup}.draft")).unlink(missing_ok=True)
        with connect(draft) as copy:
            shutil.copymode(self.path, draft)
            database.backup(copy)
        draft.replace(backup)

    @contextlib.contextmanager
    def _write_lock(self) -> Iterator[None]:
        """Keeps other processes out until the backup is made. An empty database is the lock."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with connect(f"{self.path}.lock") as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield

    def _faults(self) -> contextlib.AbstractContextManager[None]:
        if self.backup.exists():
            then = f"sift then restores your edits from {self.backup}"
        else:
            then = "it has no backup, so you must then add your overrides and presets again"
        return faults(self.path, f"Rename it to {EDITS_NAME}.damaged: {then}")
