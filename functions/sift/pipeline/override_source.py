"""The overrides in force: looked at twice a minute, and kept while the store is down."""

from collections.abc import Callable

from sift.errors import Fault
from sift.rules.overrides import Overrides
from sift.stores.overrides import OverrideStore
from sift.stores.refreshing import Refreshing
from sift.transport.deadline import Deadline

CACHE_SECONDS = 30


class OverrideSource:
    def __init__(self, store: OverrideStore, wait_seconds: float) -> None:
        self._stored = Refreshing("The overrides", store.read, CACHE_SECONDS)
        self._wait_seconds = wait_seconds

    def start(self, deadline: Deadline) -> Callable[[], Overrides | None]:
        """The function returned gives None only if the read failed and there is no older copy."""
        wait = self._stored.start(deadline.within(self._wait_seconds))

        def finish() -> Overrides | None:
            try:
                return Overrides(wait().entries)
            except Fault:
                return None

        return finish
