"""The index in force: loaded when first needed, and again when the stored one changes."""

import logging
import threading
import time
from typing import TYPE_CHECKING

from sift.errors import ConfigError, Fault
from sift.stores.blob import Blob
from sift.transport.deadline import Deadline, Workers

if TYPE_CHECKING:
    from sift.retractions.index import Index

REMOTE_CACHE_SECONDS = 300

log = logging.getLogger(__name__)


class IndexSource:
    """`patience` is the longest wait for a remote index. A local one has none, and is just read."""

    def __init__(self, blob: Blob, patience: float | None = None) -> None:
        self._blob = blob
        self._patience = patience
        self._workers = Workers()
        self._loading = threading.Lock()
        self._index: Index | None = None
        self._version: str | None = None
        self._fresh_until = 0.0

    def current(self, deadline: Deadline) -> "Index | None":
        """None if none has been built. Raises `Fault` only when there is no older copy to use."""
        try:
            if self._patience is None:
                self._refresh()
            elif time.time() >= self._fresh_until:
                self._workers.start(self._refresh, deadline.within(self._patience)).result()
        except (Fault, ConfigError) as error:
            fault = error if isinstance(error, Fault) else Fault(str(error))
            log.warning("The retraction index could not be read: %s", fault.explain())
            if self._index is None:
                raise fault from None
            self._rest()
        return self._index

    def _refresh(self) -> None:
        """It keeps what it loads, so a load that outlasts one request still serves the next."""
        with self._loading:
            if self._patience is not None and time.time() < self._fresh_until:
                return
            if (version := self._blob.version()) != self._version:
                self._index = self._load() if version else None
                self._version = version
            self._rest()

    def _load(self) -> "Index":
        from sift.retractions.index import Index

        return Index.unpack(self._blob.read())

    def _rest(self) -> None:
        self._fresh_until = time.time() + REMOTE_CACHE_SECONDS
