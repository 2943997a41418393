"""Waits that end: a deadline, workers that can be abandoned, and a bounded retry."""

import random
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sift.errors import Fault, Timeout

DEFAULT_WORKERS = 64

T = TypeVar("T")


@dataclass(frozen=True)
class Deadline:
    """Once `cancel` is set no time remains, so every stage that minds its deadline stops."""

    end: float
    cancel: threading.Event | None = None

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        return cls(time.monotonic() + seconds)

    @property
    def cancelled(self) -> bool:
        return self.cancel is not None and self.cancel.is_set()

    @property
    def remaining(self) -> float:
        return 0.0 if self.cancelled else max(0.0, self.end - time.monotonic())

    def within(self, seconds: float) -> "Deadline":
        return Deadline(min(self.end, time.monotonic() + seconds), self.cancel)


@dataclass(frozen=True)
class Task(Generic[T]):
    future: Future[T]
    deadline: Deadline

    @property
    def has_ended(self) -> bool:
        return self.future.done() or not self.deadline.remaining

    def result(self) -> T:
        """The work's value. Past the deadline the worker is left behind, and this raises."""
        try:
            return self.future.result(self.deadline.remaining)
        except TimeoutError:
            raise Timeout from None


class Workers:
    """A bounded set of threads for one dependency, so that its stragglers starve no other.

    They are daemons, unlike ThreadPoolExecutor's, so a hung call cannot keep a command from
    exiting. Work only returns a value: on Lambda a straggler wakes in a later invocation.
    """

    def __init__(self, limit: int = DEFAULT_WORKERS) -> None:
        self._slots = threading.BoundedSemaphore(limit)

    def start(self, work: Callable[[], T], deadline: Deadline) -> Task[T]:
        future: Future[T] = Future()
        if not deadline.cancelled and self._slots.acquire(timeout=deadline.remaining):
            threading.Thread(target=self._run, args=(work, future), daemon=True).start()
        else:
            future.set_exception(Timeout())
        return Task(future, deadline)

    def _run(self, work: Callable[[], T], future: Future[T]) -> None:
        try:
            future.set_result(work())
        except Exception as error:  # noqa: BLE001 - raised again by Task.result
            future.set_exception(error)
        finally:
            self._slots.release()


def retry_once(call: Callable[[], T], deadline: Deadline) -> T:
    try:
        return call()
    except Fault as fault:
        if fault.retry_after is None:
            raise
        pause = fault.retry_after + random.uniform(0.01, 0.05)
        if pause >= deadline.remaining:
            raise
        time.sleep(pause)
        if deadline.cancelled:
            raise
    return call()


def await_any(tasks: Sequence[Task[Any]]) -> None:
    """Waits until one of them ends or runs out of time."""
    soonest = min(task.deadline.remaining for task in tasks)
    wait([task.future for task in tasks], soonest, FIRST_COMPLETED)
