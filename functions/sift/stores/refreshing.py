"""A stored value that is kept in memory, and read again once it is stale."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from sift.errors import Fault, Timeout
from sift.transport.deadline import Deadline, Workers, retry_once

T = TypeVar("T")

log = logging.getLogger(__name__)


class Refreshing(Generic[T]):
    """`read` is given the last copy, so that it can return that when nothing has changed."""

    def __init__(self, name: str, read: Callable[[T | None], T], fresh_seconds: float) -> None:
        self._name = name
        self._read = read
        self._fresh_seconds = fresh_seconds
        self._workers = Workers()
        self._reading = threading.Lock()
        self._copy: T | None = None
        self._fresh_until = 0.0

    def start(self, deadline: Deadline) -> Callable[[], T]:
        """Starts a read if one is due, and returns the function that waits for it.

        If the read fails, that function gives the last copy, or raises `Fault` if there is none.
        """
        if (copy := self._fresh_copy()) is not None:
            return lambda: copy
        task = self._workers.start(lambda: self._refresh(deadline), deadline)

        def finish() -> T:
            try:
                return task.result()
            except Fault as fault:
                log.error("%s could not be read: %s", self._name, fault.explain())
                if self._copy is None:
                    raise
                # So that a store that is down does not delay every request.
                self._fresh_until = time.time() + self._fresh_seconds / 2
                return self._copy

        return finish

    def _refresh(self, deadline: Deadline) -> T:
        """Keeps what it reads, so a read that outlasts one request still serves the next."""
        with self._reading:
            if (copy := self._fresh_copy()) is None:
                if not deadline.remaining:  # it waited behind a read that failed
                    raise Timeout
                asked_at = time.time()
                self._copy = copy = retry_once(lambda: self._read(self._copy), deadline)
                self._fresh_until = asked_at + self._fresh_seconds
            return copy

    def _fresh_copy(self) -> T | None:
        return self._copy if time.time() < self._fresh_until else None
