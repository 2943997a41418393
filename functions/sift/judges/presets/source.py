"""The presets in force: read from the store at most once a minute, and never unavailable."""

from collections.abc import Callable

from sift.errors import Fault
from sift.judges.presets.index import Presets, shipped_presets, shipped_text
from sift.stores.refreshing import Refreshing
from sift.stores.store import Store, StoredPresets
from sift.transport.deadline import Deadline

CACHE_SECONDS = 60


class PresetSource:
    def __init__(self, store: Store) -> None:
        self._stored: Refreshing[Presets] = Refreshing(
            "Stored presets", lambda _: _presets(store.read_presets()), CACHE_SECONDS
        )

    def start(self, deadline: Deadline) -> Callable[[], Presets]:
        wait = self._stored.start(deadline)

        def finish() -> Presets:
            try:
                return wait()
            except Fault:
                return shipped_presets()

        return finish


def _presets(stored: StoredPresets) -> Presets:
    unchanged = not stored.edits and stored.shipped in (None, shipped_text())
    return shipped_presets() if unchanged else Presets(*stored)
