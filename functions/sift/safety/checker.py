"""Checking URLs in parallel, and remembering the answers for as long as allowed."""

import functools
import logging
import re
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from sift.errors import Fault
from sift.models.keys import SAFETY_KEY, Keys
from sift.safety.expressions import lookup_urls
from sift.safety.provider import Lookup, SafetyProvider, flag
from sift.transport.deadline import Deadline, Task, Workers, retry_once
from sift.transport.expiring import Expiring
from sift.types import CheckStatus, SafetyFlag, Threat
from sift.urls.address import parse_url

MAX_HIT_SECONDS = 30 * 60  # Google's terms forbid blocking on an older hit
MAX_CLEAN_SECONDS = 24 * 3600
MAX_REMEMBERED = 10_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SafetyReport:
    flags: dict[str, SafetyFlag]  # by the URL as it was given
    check: CheckStatus
    problem: str = ""
    unchecked: Collection[str] = ()


class SafetyChecker:
    def __init__(self, provider: SafetyProvider, intranet: Collection[str] = ()) -> None:
        """`intranet` holds the `host` and `host:port` entries that the operator calls private."""
        self._own_hosts = {re.sub(r":\d+$", "", entry) for entry in intranet}
        self._provider = provider
        self._workers = Workers(256)
        self._remembered = Expiring[str, Lookup](MAX_REMEMBERED)

    def start(
        self, given: Iterable[str], keys: Keys, deadline: Deadline
    ) -> Callable[[], SafetyReport]:
        """Sends the calls, and returns the function that waits for them."""
        if not (keys[SAFETY_KEY] or keys.problem):
            return lambda: SafetyReport({}, "disabled")
        urls = {url: lookup_urls(url, self._own_hosts) for url in given if parse_url(url)}
        if not keys[SAFETY_KEY]:
            return lambda: SafetyReport({}, "failed", keys.problem, [u for u in urls if urls[u]])
        asked_at = time.time()
        wanted = dict.fromkeys(url for spellings in urls.values() for url in spellings)
        known = {url: kept.threat for url in wanted if (kept := self._remembered.get(url))}
        unknown = [url for url in wanted if url not in known]
        tasks = []
        for batch in self._provider.batches(unknown):
            call = functools.partial(self._provider.lookup, batch, keys[SAFETY_KEY], deadline)
            retried = functools.partial(retry_once, call, deadline)
            tasks.append(self._workers.start(retried, deadline))
        return lambda: self._finish(urls, known, tasks, asked_at)

    def _finish(
        self,
        urls: dict[str, list[str]],
        threats: dict[str, Threat | None],
        tasks: list[Task[dict[str, Lookup]]],
        asked_at: float,
    ) -> SafetyReport:
        problem = "a hit matched none of the URLs sent"
        for task in tasks:
            try:
                answers = task.result()
            except Fault as fault:
                problem = fault.explain()
                continue
            for url, answer in answers.items():
                longest = MAX_HIT_SECONDS if answer.threat else MAX_CLEAN_SECONDS
                self._remembered.keep(url, answer, asked_at + min(answer.valid_seconds, longest))
                threats[url] = answer.threat
        source = self._provider.source
        flags = {
            given: flag(threat, source)
            for given, spellings in urls.items()
            for url in spellings
            if (threat := threats.get(url))
        }
        unchecked = {given for given, spellings in urls.items() if set(spellings) - threats.keys()}
        if not unchecked:
            return SafetyReport(flags, "ok")
        log.warning("The safety check failed: %s", problem)
        return SafetyReport(flags, "failed", problem, unchecked)
