"""An engine that is asked once for identical searches, whether in flight or recent."""

import copy
import threading
import time
from collections.abc import Hashable
from concurrent.futures import Future, wait
from dataclasses import replace

from sift.engines.engine import Engine, too_slow
from sift.errors import SiftError
from sift.models.keys import Keys
from sift.models.requests import SearchRequest
from sift.models.results import Listing
from sift.transport.deadline import Deadline
from sift.transport.expiring import Expiring

MOST_KEPT = 256
_NOTICE_CANCELLING_SECONDS = 0.05
# Fields that do not reach the engine. Searches that differ in any other are not shared.
_NOT_SENT = {"verbosity", "safety", "read", "thorough", "max_characters", "max_results"}

# A search in progress. It ends in None if its caller ran out of time, so another asks again.
_Flight = Future[Listing | SiftError | None]


class Shared:
    def __init__(self, engine: Engine, keep_seconds: float) -> None:
        self.title = engine.title
        self._engine = engine
        self._keep_seconds = keep_seconds
        self._lock = threading.Lock()
        self._flights: dict[Hashable, _Flight] = {}
        self._kept = Expiring[Hashable, Listing](MOST_KEPT)

    def search(self, request: SearchRequest, keys: Keys, deadline: Deadline) -> Listing:
        question, own = _question(request), _Flight()
        while True:
            with self._lock:
                if listing := self._kept.get(question):
                    return _reused(listing)
                flight = self._flights.setdefault(question, own)
            if flight is own:
                return self._lead(question, request, keys, deadline)
            if listing := self._follow(flight, deadline):
                return _reused(listing)

    def _lead(
        self, question: Hashable, request: SearchRequest, keys: Keys, deadline: Deadline
    ) -> Listing:
        answer: Listing | SiftError | None = None
        try:
            answer = self._engine.search(request, keys, deadline)
        except SiftError as error:
            if deadline.remaining and error.status != 504:  # the others may have more time
                answer = error
            raise
        finally:
            with self._lock:
                if self._keep_seconds and isinstance(answer, Listing):
                    self._kept.keep(question, answer, time.time() + self._keep_seconds)
                self._flights.pop(question).set_result(answer)
        return answer

    def _follow(self, flight: _Flight, deadline: Deadline) -> Listing | None:
        while deadline.remaining:
            if wait([flight], min(deadline.remaining, _NOTICE_CANCELLING_SECONDS)).done:
                if isinstance(answer := flight.result(), SiftError):
                    raise copy.copy(answer)  # each thread needs a traceback of its own
                return answer
        raise too_slow(self.title)


def _question(request: SearchRequest) -> Hashable:
    """The key under which searches are shared: everything that the engine is sent."""
    sent = request.model_dump_json(exclude=_NOT_SENT)
    return sent, request.fetch_count, request.earliest, bool(request.text.limit)


def _reused(listing: Listing) -> Listing:
    """The listing for a later caller, without failed_engines, so a failure is counted once."""
    return replace(listing, reused=True, failed_engines=[])
