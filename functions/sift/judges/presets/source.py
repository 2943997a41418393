"""The presets in force: read from the store at most once a minute, and never unavailable."""

from sift.judges.presets.index import Presets, shipped_presets, shipped_text
from sift.stores.refreshing import Refreshing
from sift.stores.store import Store

CACHE_SECONDS = 60


def preset_source(store: Store) -> Refreshing[Presets]:
    def read(_: Presets | None) -> Presets:
        stored = store.read_presets()
        unchanged = not stored.edits and stored.shipped in (None, shipped_text())
        return shipped_presets() if unchanged else Presets(*stored)

    return Refreshing("Stored presets", read, CACHE_SECONDS, shipped_presets)
