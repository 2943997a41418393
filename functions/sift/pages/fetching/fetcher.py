"""Fetching a page hop by hop, each past the address guard, the safety check and robots.txt."""

import contextlib
from collections.abc import Callable, Sequence

from sift.errors import ConfigError, Fault, Timeout
from sift.models.pages import Download, NotRead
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

    def fetch(self, url: str, is_unsafe: Callable[[str], bool], deadline: Deadline) -> Download:
        """Raises only `NotRead`, whose `url` is always one that `is_unsafe` was asked about."""
        trail: list[str] = []
        visit = Visit(self._guard, self._proxy, self._turns.get(), deadline)
        try:
            with contextlib.closing(visit):
                return self._follow(url, is_unsafe, visit, trail)
        except NotRead as error:
            status = error.status
        except Timeout:
            status = "timeout"
        except TooLarge:
            status = "too_large"
        except (Fault, ConfigError, OSError, UnicodeError):
            status = "failed"
        raise NotRead(status, trail[-1] if trail else None)

    def _follow(
        self, url: str, is_unsafe: Callable[[str], bool], visit: Visit, trail: list[str]
    ) -> Download:
        target = Target.parse(url)
        visit.admit(target)
        self._obey_robots(target, visit)  # first, since the caller's safety check is under way
        if is_unsafe(url):
            trail.append(url)
            raise NotRead("unsafe")
        while isinstance(step := _request(target, visit), Target):
            if len(trail) == MAX_REDIRECTS:
                raise NotRead("failed")
            visit.admit(target := step)
            trail.append(target.url)
            if is_unsafe(target.url):
                raise NotRead("unsafe")
            self._obey_robots(target, visit)
        return step

    def _obey_robots(self, target: Target, visit: Visit) -> None:
        if self._robots and not self._robots.get().allows(target, visit):
            raise NotRead("disallowed")


def _request(target: Target, visit: Visit) -> Download | Target:
    with visit.get(target) as answer:
        return receive(answer, target)
