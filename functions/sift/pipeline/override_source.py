"""The overrides in force: looked at twice a minute, and kept while the store is down."""

import logging
import time
from collections.abc import Callable

from sift.errors import Fault
from sift.rules.overrides import Overrides
from sift.stores.overrides import OverrideStore, StoredOverrides
from sift.transport.deadline import Deadline, Workers, retry_once

CACHE_SECONDS = 30

log = logging.getLogger(__name__)


class OverrideSource:
    def __init__(self, store: OverrideStore) -> None:
        self._store = store
        self._workers = Workers()
        self._copy: StoredOverrides | None = None
        self._fresh_until = 0.0

    def start(self, deadline: Deadline) -> Callable[[], Overrides | None]:
        """Starts a read if one is due. The function returned waits; None means no copy."""
        if time.time() < self._fresh_until:
            return self._current
        asked_at, known = time.time(), self._copy
        task = self._workers.start(
            lambda: retry_once(lambda: self._store.read(known), deadline), deadline
        )

        def finish() -> Overrides | None:
            try:
                self._copy, self._fresh_until = task.result(), asked_at + CACHE_SECONDS
            except Fault as fault:
                log.error("The overrides could not be read: %s", fault.explain())
            return self._current()

        return finish

    def _current(self) -> Overrides | None:
        return Overrides(self._copy.entries) if self._copy else None
