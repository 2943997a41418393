"""Several engines as one: the next is tried when one fails, is spent or is too slow."""

import dataclasses
import functools
import logging
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

from sift.engines.engine import PerhapsNothing, too_slow
from sift.engines.provider_engine import ProviderEngine
from sift.errors import InputError, SiftError, Timeout
from sift.models.keys import Keys
from sift.models.requests import FollowUp, SearchRequest
from sift.models.results import Listing
from sift.transport.deadline import Deadline, Workers

FAILURES_BEFORE_REST = 3
REST_SECONDS = 60

log = logging.getLogger(__name__)


@dataclass
class _Member:
    engine: ProviderEngine
    failures: int = 0  # in a row
    last_failure: float = 0

    @property
    def resting(self) -> bool:
        recent = time.time() < self.last_failure + REST_SECONDS
        return recent and self.failures >= FAILURES_BEFORE_REST

    def failed(self, error: SiftError | Timeout) -> SiftError:
        if not isinstance(error, InputError | PerhapsNothing):  # these may be the query's fault
            self.failures, self.last_failure = self.failures + 1, time.time()
        return error if isinstance(error, SiftError) else too_slow(self.engine.title)


class Failover:
    def __init__(self, engines: Sequence[ProviderEngine]) -> None:
        self.title = ", then ".join(engine.title for engine in engines)
        self._members = [_Member(engine) for engine in engines]
        self._workers = Workers(256)

    def search(self, request: SearchRequest, keys: Keys, deadline: Deadline) -> Listing:
        """A slow engine is not cut off when the next starts: the first to answer wins."""
        queue = sorted(self._members, key=lambda member: member.resting)
        if isinstance(request, FollowUp):
            queue = [member for member in queue if member.engine.name == request.engine]
        running: dict[Future[Listing], _Member] = {}
        errors: dict[str, SiftError] = {}
        while queue or running:
            if queue:
                member = queue.pop(0)
                search = functools.partial(member.engine.search, request, keys, deadline)
                running[self._workers.start(search, deadline).future] = member
            wait(running, deadline.remaining / 2 if queue else None, FIRST_COMPLETED)
            if deadline.cancelled:  # the caller gave up, so no engine is marked as failing
                raise too_slow(self.title)
            if listing := _collect(running, errors):
                return self._explained(listing, errors)
        for error in errors.values():
            if isinstance(error, PerhapsNothing):
                return dataclasses.replace(error.listing, hints=[str(error), *error.listing.hints])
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


def _collect(
    running: dict[Future[Listing], _Member], errors: dict[str, SiftError]
) -> Listing | None:
    """Takes failed calls out of `running`, and returns the first answer, if there is one yet."""
    slow: list[_Member] = []
    for future, member in list(running.items()):
        try:
            listing = future.result(timeout=0)
        except TimeoutError:
            slow.append(member)
        except (SiftError, Timeout) as error:
            del running[future]
            errors[member.engine.name] = member.failed(error)
        else:
            member.failures = 0
            errors |= {other.engine.name: other.failed(Timeout()) for other in slow}
            return listing
    return None


def _what_happened(error: SiftError | None) -> str:
    if error is None:
        return "keeps failing and was passed over"
    if isinstance(error, PerhapsNothing):
        return "found nothing, perhaps because of an outage"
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
