"""Several engines as one: the next is tried when one fails, is spent or is too slow."""

import dataclasses
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass

from sift.engines.engine import Engine
from sift.errors import InputError, SiftError
from sift.models.keys import Keys
from sift.models.requests import SearchRequest
from sift.models.results import Listing
from sift.transport.deadline import Deadline

FAILURES_BEFORE_REST = 3
REST_SECONDS = 60

log = logging.getLogger(__name__)


@dataclass
class _Member:
    engine: Engine
    failures: int = 0  # in a row
    last_failure: float = 0

    @property
    def resting(self) -> bool:
        recent = time.time() < self.last_failure + REST_SECONDS
        return recent and self.failures >= FAILURES_BEFORE_REST

    def search(self, request: SearchRequest, keys: Keys, deadline: Deadline) -> Listing:
        try:
            listing = self.engine.search(request, keys, deadline)
        except SiftError as error:
            if not isinstance(error, InputError):  # a refused query says nothing of the engine
                self.failures, self.last_failure = self.failures + 1, time.time()
            raise
        self.failures = 0
        return listing


class Failover:
    def __init__(self, engines: Sequence[Engine]) -> None:
        self.name = ",".join(engine.name for engine in engines)
        self.title = ", then ".join(engine.title for engine in engines)
        self._members = [_Member(engine) for engine in engines]

    def search(self, request: SearchRequest, keys: Keys, deadline: Deadline) -> Listing:
        errors: dict[str, SiftError] = {}
        # A resting engine is still the last resort, but no time is held back for it.
        queue = sorted(self._members, key=lambda member: member.resting)
        while queue and (deadline.remaining or not errors):
            member = queue.pop(0)
            has_backup = any(not other.resting or member.resting for other in queue)
            limit = deadline.within(deadline.remaining / 2) if has_backup else deadline
            try:
                return self._explained(member.search(request, keys, limit), errors)
            except SiftError as error:
                errors[member.engine.name] = error
        raise _joined(list(errors.values()))

    def _explained(self, listing: Listing, errors: dict[str, SiftError]) -> Listing:
        """The listing, with a hint for each engine that should have answered before it."""
        engines = [member.engine for member in self._members]
        position = [engine.name for engine in engines].index(listing.engine or "")
        answered, missed = engines[position], engines[:position]
        for error in errors.values():
            log.warning("%s Searched with %s instead.", error, answered.title)
        hints = [
            f"{engine.title} {_what_happened(errors.get(engine.name))}, so these results are from"
            f" {answered.title}."
            for engine in missed
        ]
        failed = [engine.name for engine in missed]
        return dataclasses.replace(listing, hints=hints + listing.hints, failed_engines=failed)


def _what_happened(error: SiftError | None) -> str:
    if error is None:
        return "keeps failing and was passed over"
    by_status = {429: "is over its limit", 503: "is not set up right", 504: "was too slow"}
    return by_status.get(error.status, "failed")


def _joined(errors: list[SiftError]) -> SiftError:
    """Every engine's message, with their code if they agree on it."""
    message = " ".join(map(str, errors))
    if len({error.status for error in errors}) > 1:
        return SiftError(f"Every engine failed. {message}", "search_failed", 502)
    soonest = min(errors, key=lambda error: error.retry_after or 0)
    soonest.args = (message,)
    return soonest
