"""The index in force: loaded when first needed, and again when the stored one changes."""

from typing import TYPE_CHECKING, NamedTuple

from sift.errors import ConfigError, Fault
from sift.stores.blob import Blob
from sift.stores.refreshing import Refreshing
from sift.transport.deadline import Deadline

if TYPE_CHECKING:
    from sift.retractions.index import Index

REMOTE_CACHE_SECONDS = 300
_LOCAL_WAIT_SECONDS = 30


class _Loaded(NamedTuple):
    version: str | None
    contents: "Index | None"


class IndexSource:
    """`remote_seconds` is the longest wait for an index in a bucket. It is None for a local file,
    which is looked at every time and waited for, even by a request that is short of time."""

    def __init__(self, blob: Blob, remote_seconds: float | None = None) -> None:
        self._blob = blob
        self._remote_seconds = remote_seconds
        fresh_seconds = REMOTE_CACHE_SECONDS if remote_seconds else 0
        self._stored = Refreshing("The retraction index", self._load, fresh_seconds)

    def current(self, deadline: Deadline) -> "Index | None":
        """None if none has been built. Raises `Fault` only when there is no older copy to use."""
        remote = self._remote_seconds
        ends = deadline.within(remote) if remote else Deadline.after(_LOCAL_WAIT_SECONDS)
        return self._stored.start(ends)().contents

    def _load(self, known: _Loaded | None) -> _Loaded:
        try:
            if (version := self._blob.version()) is None:
                return _Loaded(None, None)
        except ConfigError as error:
            raise Fault(str(error)) from error
        if known and known.version == version:
            return known
        from sift.retractions.index import Index

        return _Loaded(version, Index.unpack(self._blob.read()))
