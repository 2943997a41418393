"""Values kept in memory, each until its own time."""

import threading
import time
from operator import itemgetter
from typing import Any, Generic, TypeVar

from cachetools import TLRUCache

K = TypeVar("K")
V = TypeVar("V")


class Expiring(Generic[K, V]):
    """Safe for threads. It goes by the wall clock, which runs on while a Lambda is frozen."""

    def __init__(self, room: int) -> None:
        self._lock = threading.Lock()
        self._kept: Any = TLRUCache(
            room, lambda _, kept, __: kept[1], lambda: time.time(), itemgetter(2)
        )

    def get(self, key: K) -> V | None:
        with self._lock:
            value: V | None = self._kept.get(key, (None,))[0]
            return value

    def keep(self, key: K, value: V, until: float, size: int = 1) -> None:
        with self._lock:
            self._kept[key] = value, until, size
