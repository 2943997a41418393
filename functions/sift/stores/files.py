"""Files that a reader sees whole or not at all."""

import os
from dataclasses import dataclass
from pathlib import Path

from sift.errors import Fault


def write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@dataclass(frozen=True)
class LocalFile:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    def version(self) -> str | None:
        try:
            status = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise self._fault(error) from error
        return f"{status.st_ino} {status.st_mtime_ns} {status.st_size}"

    def read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except OSError as error:
            raise self._fault(error) from error

    def write(self, data: bytes) -> None:
        try:
            write_atomically(self.path, data)
        except OSError as error:
            raise self._fault(error) from error

    def _fault(self, error: OSError) -> Fault:
        return Fault("file error", detail=f"{self.path}: {error.strerror}")
