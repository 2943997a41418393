"""A limit on how many threads may work on one thing at a time."""

import contextlib
import threading
from collections.abc import Iterator
from weakref import WeakValueDictionary

from sift.errors import Timeout
from sift.transport.deadline import Deadline


class Turns:
    """A key is remembered only while some thread has a turn at it, or waits for one."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._lock = threading.Lock()
        self._slots: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()

    @contextlib.contextmanager
    def take(self, key: str, deadline: Deadline) -> Iterator[None]:
        with self._lock:
            slots = self._slots.setdefault(key, threading.Semaphore(self._limit))
        if not slots.acquire(timeout=deadline.remaining):
            raise Timeout
        try:
            yield
        finally:
            slots.release()
