"""A provider as an engine: its calls paced, retried and bounded, and its reply filtered."""

import dataclasses
import functools
import math

from sift.engines.engine import Provider, RateLimited, too_slow
from sift.engines.filters import enforce
from sift.engines.pacing import Pacer
from sift.errors import ConfigError, Fault, SiftError, Timeout
from sift.models.keys import Keys
from sift.models.requests import SearchRequest
from sift.models.results import Listing
from sift.transport.deadline import Deadline, Workers, retry_once


class ProviderEngine:
    def __init__(self, provider: Provider) -> None:
        self.about = provider.about
        self.name, self.title = self.about.name, self.about.title
        self._provider = provider
        self._pacer = Pacer()
        self._workers = Workers()

    def search(self, request: SearchRequest, keys: Keys, deadline: Deadline) -> Listing:
        call = functools.partial(self._provider.call, request, self._key(keys), deadline)
        paced = functools.partial(self._pacer.run, call, deadline)
        try:
            listing = self._workers.start(lambda: retry_once(paced, deadline), deadline).result()
        except Fault as fault:
            raise self._error(fault) from fault
        return enforce(request, dataclasses.replace(listing, engine=self.name))

    def _key(self, keys: Keys) -> str:
        name = self.about.key_name or ""
        # If the secret is unreadable, fail: Tavily's keyless mode has other terms of use.
        if name and not keys[name] and (self.about.needs_key or keys.problem):
            advice = keys.problem or keys.how_to_set.format(name=name)
            raise ConfigError(f"Searching needs a {self.title} key. {advice}")
        return keys[name]

    def _error(self, fault: Fault) -> SiftError:
        if isinstance(fault, Timeout):
            return too_slow(self.title)
        if isinstance(fault, RateLimited):
            wait = math.ceil(fault.wait)
            message = (
                f"{self.title}'s rate limit was reached. Try again in {wait:,} s.{fault.advice}"
            )
            return SiftError(message, "search_rate_limited", 429, retry_after=wait)
        return SiftError(f"{self.title} failed: {fault}. Try again.", "search_failed", 502)
