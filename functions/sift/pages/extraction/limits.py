"""What one page may take."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from sift.models.pages import NotRead
from sift.transport.deadline import Deadline
from sift.transport.forking import PerProcess

MAX_TEXT_LENGTH = 1_000_000
MAX_HIDDEN_LENGTH = 20_000


def check_time(deadline: Deadline) -> None:
    if not deadline.remaining:
        raise NotRead("timeout")


class Turns:
    """Lets one large page at a time into memory."""

    def __init__(self) -> None:
        self._lock = PerProcess(RLock)

    @contextmanager
    def take(self, deadline: Deadline) -> Iterator[None]:
        lock = self._lock.get()
        while not lock.acquire(timeout=min(0.1, deadline.remaining)):  # so that a cancel is seen
            check_time(deadline)
        try:
            yield
        finally:
            lock.release()
