"""What one page may take."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from sift.models.pages import Content, NotRead
from sift.transport.deadline import Deadline
from sift.transport.forking import PerProcess
from sift.types import PageStatus

MAX_TEXT_LENGTH = 1_000_000

# Each lane is one thread, and not a lock: the allocator keeps what a thread frees for that thread's
# own use, so ten threads that took turns would still hold ten pages' worth of memory.
_large_pages = PerProcess(lambda: ThreadPoolExecutor(1, "large-pages"))
_huge_pages = PerProcess(lambda: ThreadPoolExecutor(1, "huge-pages"))


def check_time(deadline: Deadline) -> None:
    if not deadline.remaining:
        raise NotRead("timeout")


def in_turn(read: Callable[[], Content], size: int, tags: int, deadline: Deadline) -> Content:
    """Reads a small page at once, and any other after those of its own class that came first."""
    if size <= 1_000_000 and tags <= 10_000:
        return read()
    lane = _large_pages if size <= 1_600_000 and tags <= 100_000 else _huge_pages
    future = lane.get().submit(_outcome, read)
    while not wait([future], min(0.1, deadline.remaining)).done:  # so that a cancel is seen
        if not deadline.remaining:
            future.cancel()
            raise NotRead("timeout")
    if isinstance(outcome := future.result(), Content):
        return outcome
    raise NotRead(outcome)


def _outcome(read: Callable[[], Content]) -> Content | PageStatus:
    try:
        return read()
    except NotRead as refusal:  # its traceback would keep the page's tree alive
        return refusal.status
