"""cache.db: the cached verdicts and the daily counts. It is thrown away when it is damaged."""

import logging
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from sift.errors import Timeout
from sift.stores import migrations
from sift.stores.sqlite_file import CACHE_NAME, ERRORS, LOCK_SECONDS, connect, faults, is_damage
from sift.transport.deadline import Deadline
from sift.transport.forking import fork_lock

T = TypeVar("T")

# A child forked during a transaction would inherit SQLite's record of locks that nobody releases.
_ONE_AT_A_TIME = fork_lock()

log = logging.getLogger(__name__)


class CacheFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / CACHE_NAME

    def run(self, work: Callable[[sqlite3.Connection], T], deadline: Deadline | None = None) -> T:
        """Runs `work` as one transaction. If it meets damage, it runs again on a new file."""
        deadline = deadline or Deadline.after(LOCK_SECONDS)
        if not deadline.remaining or not _ONE_AT_A_TIME.acquire(timeout=deadline.remaining):
            raise Timeout
        try:
            with faults(self.path, "Delete it"):
                try:
                    return self._transact(work, deadline)
                except ERRORS as error:
                    if not is_damage(error):
                        raise
                log.warning("%s was damaged, so the cache and today's counts restart.", self.path)
                self.path.unlink(missing_ok=True)
                return self._transact(work, deadline)
        finally:
            _ONE_AT_A_TIME.release()

    def _transact(self, work: Callable[[sqlite3.Connection], T], deadline: Deadline) -> T:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with connect(self.path, deadline.remaining) as database, database:
            # No write waits for the disk. A power cut can then damage the file, but a crash cannot.
            database.execute("PRAGMA synchronous = OFF")
            migrations.upgrade_cache(database, self.path.parent)
            return work(database)
