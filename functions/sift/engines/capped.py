"""An engine that stops at the operator's daily cap."""

import logging

from sift.engines.engine import Engine, too_slow
from sift.errors import Fault, SiftError
from sift.models.keys import Keys
from sift.models.requests import SearchRequest
from sift.models.results import Listing
from sift.stores.counters import DailyCap, seconds_until_reset
from sift.transport.deadline import Deadline

log = logging.getLogger(__name__)


class Capped:
    def __init__(self, engine: Engine, cap: DailyCap) -> None:
        self.title, self._engine, self._cap = engine.title, engine, cap

    def search(self, request: SearchRequest, keys: Keys, deadline: Deadline) -> Listing:
        try:
            granted = self._cap.reserve(1, deadline)
        except Fault as fault:
            if deadline.cancelled:
                raise too_slow(self.title) from fault
            log.warning("Searches could not be counted: %s", fault.explain())
            message = (
                f"The search was not sent, because it could not be counted ({fault}) and"
                " SIFT_DAILY_SEARCHES sets a cap. Try again."
            )
            raise SiftError(message, "budget_unavailable", 503) from fault
        if not granted:
            message = (
                f"Today's budget of searches is spent (SIFT_DAILY_SEARCHES is {self._cap.limit})."
                " It starts again at midnight UTC. Classifying and reading still work."
            )
            raise SiftError(message, "budget_spent", 429, seconds_until_reset())
        return self._engine.search(request, keys, deadline)
