"""A stored value that is kept in memory, and read again once it is stale."""

import functools
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from sift.errors import Fault, Timeout
from sift.transport.deadline import Deadline, Task, Workers, retry_once

T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass
class Refreshing(Generic[T]):
    name: str
    read: Callable[[T | None], T]  # it is given the last copy, to return if nothing has changed
    fresh_seconds: float
    without_a_copy: Callable[[], T] | None = None
    wait_seconds: float = 3600  # for a new copy, when there is an old one to use

    def __post_init__(self) -> None:
        self._workers, self._reading = Workers(), threading.Lock()
        self._copy: T | None = None
        self._fresh_until = 0.0

    def start(self, deadline: Deadline) -> Callable[[], T]:
        """Starts a read if one is due, and returns the function that waits for it.

        If the read fails, that gives the last copy, or else `without_a_copy()`, or raises `Fault`.
        """
        if (copy := self._fresh_copy()) is not None:
            return lambda: copy
        ends = deadline if self._copy is None else deadline.within(self.wait_seconds)
        return functools.partial(self._finish, self._workers.start(lambda: self._read(ends), ends))

    def expire(self) -> None:
        self._fresh_until = 0.0

    def _finish(self, task: Task[T]) -> T:
        try:
            return task.result()
        except Fault as fault:
            log.error("%s could not be read: %s", self.name, fault.explain())
            if self._copy is not None:
                # So that a store that is down does not delay every request.
                self._fresh_until = time.time() + self.fresh_seconds / 2
                return self._copy
            if self.without_a_copy:
                return self.without_a_copy()
            raise

    def _read(self, deadline: Deadline) -> T:
        """Keeps what it reads, so a read that outlasts one request still serves the next."""
        with self._reading:
            if (copy := self._fresh_copy()) is None:
                if not deadline.remaining:  # it waited behind a read that failed
                    raise Timeout
                asked_at = time.time()
                self._copy = copy = retry_once(lambda: self.read(self._copy), deadline)
                self._fresh_until = asked_at + self.fresh_seconds
            return copy

    def _fresh_copy(self) -> T | None:
        return self._copy if time.time() < self._fresh_until else None
