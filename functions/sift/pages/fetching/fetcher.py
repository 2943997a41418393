"""Fetching a page hop by hop, each past the address guard, the caller's vetting and robots.txt."""

import contextlib
from collections.abc import Sequence

from sift.errors import ConfigError, Fault, Timeout
from sift.models.pages import Download, NotRead, Vet
from sift.pages.fetching.answers import receive
from sift.pages.fetching.guard import Guard, Resolver
from sift.pages.fetching.robots import Robots
from sift.pages.fetching.targets import Target
from sift.pages.fetching.turns import Turns
from sift.pages.fetching.visit import Visit
from sift.transport.bodies import TooLarge
from sift.transport.connections import look_up
from sift.transport.deadline import Deadline
from sift.transport.forking import PerProcess
from sift.transport.proxies import parse_proxy as parse_proxy

MAX_REDIRECTS = 10
CALLS_PER_HOST = 2


class Fetcher:
    """HTTP_PROXY is ignored, since a proxy hides from the guard where a name leads."""

    def __init__(
        self,
        allow: Sequence[str],
        proxy: str | None,
        obey_robots: bool,
        resolve: Resolver = look_up,
    ) -> None:
        self._guard = Guard(allow, resolve)
        self._proxy = parse_proxy("sift_pages", proxy) if proxy else None
        self._robots = PerProcess(Robots) if obey_robots else None
        self._turns = PerProcess(lambda: Turns(CALLS_PER_HOST))

    def fetch(self, url: str, vet: Vet, deadline: Deadline) -> Download:
        """Raises only `NotRead`, whose `url` is always one that `vet` was asked about."""
        trail: list[str] = []
        visit = Visit(self._guard, self._proxy, self._turns.get(), vet, deadline)
        try:
            with contextlib.closing(visit):
                return self._follow(url, visit, trail)
        except NotRead as error:
            status = error.status
        except Timeout:
            status = "timeout"
        except TooLarge:
            status = "too_large"
        except (Fault, ConfigError, OSError, UnicodeError):
            status = "failed"
        raise NotRead(status, trail[-1] if len(trail) > 1 or status == "unsafe" else None)

    def _follow(self, url: str, visit: Visit, trail: list[str]) -> Download:
        target = Target.parse(url)
        while len(trail) <= MAX_REDIRECTS:
            visit.admit(target)
            trail.append(target.url if trail else url)
            visit.vet(trail[-1])
            if self._robots and not self._robots.get().allows(target, visit):
                raise NotRead("disallowed")
            with visit.get(target) as answer:
                if isinstance(step := receive(answer, target), Download):
                    return step
            target = step
        # A site that sends sift round in a circle is there, and wants a browser.
        raise NotRead("wall" if visit.has_cookies else "failed")
