"""The presets in force: read from the store at most once a minute, and never unavailable."""

import logging
import time
from collections.abc import Callable

from sift.errors import Fault
from sift.judges.presets.index import Presets, shipped_presets, shipped_text
from sift.stores.store import Store
from sift.transport.deadline import Deadline, Workers

CACHE_SECONDS = 60

log = logging.getLogger(__name__)


class PresetSource:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._workers = Workers()
        self._presets: Presets | None = None
        self._fresh_until = 0.0

    def start(self, deadline: Deadline) -> Callable[[], Presets]:
        """Starts the read if one is due, and returns the function that waits for it."""
        if (current := self._presets) and time.time() < self._fresh_until:
            return lambda: current
        task = self._workers.start(self._store.read_presets, deadline)

        def finish() -> Presets:
            try:
                shipped, edits = task.result()
                unchanged = not edits and shipped in (None, shipped_text())
                self._presets = shipped_presets() if unchanged else Presets(shipped, edits)
                self._fresh_until = time.time() + CACHE_SECONDS
            except Fault as fault:
                log.warning("Stored presets could not be read: %s", fault.explain())
                self._presets = self._presets or shipped_presets()
            return self._presets

        return finish
