"""One stored run of bytes: a file on this machine, or an object in a bucket."""

from typing import Protocol


class Blob(Protocol):
    """Each method raises `Fault` when the storage fails."""

    def version(self) -> str | None:
        """A value that changes with the contents, and is None while there are none."""

    def read(self) -> bytes: ...

    def write(self, data: bytes) -> None:
        """Replaces the contents in one step."""
