"""Spacing out calls once a provider has said that they come too fast."""

import random
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from sift.engines.engine import RateLimited
from sift.transport.deadline import Deadline

T = TypeVar("T")

# Other processes may share the key, and take the turn that this one waited for.
_MAX_TRIES = 8
_PACED_SECONDS = 60
_LONGEST_INTERVAL = 1.0
_MARGIN = 1.05
_CALL_SECONDS = 0.5  # a turn that leaves less than this is not worth waiting for


class Pacer:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next_turn = 0.0
        self._interval = 0.0
        self._paced_until = 0.0

    def run(self, call: Callable[[], T], deadline: Deadline) -> T:
        """Raises `RateLimited` as soon as it is clear that no turn will come in time."""
        for _ in range(_MAX_TRIES - 1):
            time.sleep(self._take_turn(deadline))
            try:
                return call()
            except RateLimited as refusal:
                if refusal.wait + _CALL_SECONDS > deadline.remaining:
                    raise
                self._slow_down(refusal)
        time.sleep(self._take_turn(deadline))
        return call()

    def _take_turn(self, deadline: Deadline) -> float:
        """Reserves the next turn, and returns the seconds until it."""
        with self._lock:
            now = time.monotonic()
            wait = max(0.0, self._next_turn - now)
            if wait and wait + _CALL_SECONDS > deadline.remaining:
                raise RateLimited(wait)
            if now < self._paced_until:
                self._next_turn = now + wait + self._interval
            return wait

    def _slow_down(self, refusal: RateLimited) -> None:
        interval = 1 / refusal.per_second if refusal.per_second else refusal.wait
        with self._lock:
            now = time.monotonic()
            self._interval = _MARGIN * min(interval, _LONGEST_INTERVAL)
            self._paced_until = now + _PACED_SECONDS
            self._next_turn = max(self._next_turn, now + refusal.wait + random.uniform(0.01, 0.05))
