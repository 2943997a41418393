"""Building the local index, and renewing it, without being asked."""

import logging
import threading
import time
from collections.abc import Callable

from sift.errors import Fault, SiftError

_PAUSE_SECONDS = 3600  # between tries, so that an outage is not met with a download each request

log = logging.getLogger(__name__)


class Upkeep:
    """It does nothing until a door that lives long enough switches it on."""

    def __init__(self, build: Callable[[], object]) -> None:
        self._build = build
        self._lock = threading.Lock()
        self._next_try = 0.0
        self.is_on = self.waits = False

    def switch_on(self, *, waits: bool) -> None:
        self.is_on, self.waits = True, waits

    def renew(self) -> None:
        with self._lock:
            if time.time() < self._next_try:
                return
            self._next_try = time.time() + _PAUSE_SECONDS
        if self.waits:
            log.warning("Fetching the list of retracted papers. SIFT_RETRACTIONS=off skips this.")
            self._try()
        else:
            threading.Thread(target=self._try, daemon=True).start()

    def _try(self) -> None:
        try:
            self._build()
        except (SiftError, Fault) as error:
            log.warning("The retraction index was not built: %s", error)
