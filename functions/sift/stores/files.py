"""Files that a reader sees whole or not at all."""

import contextlib
import os
import stat
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from sift.errors import Fault


def write_atomically(path: Path, data: bytes) -> None:
    write_together({path: data})


def write_together(files: Mapping[Path, bytes]) -> None:
    """No file is replaced until all are on disk. Each keeps its mode, and a link stays a link."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            if path.exists() and not path.is_file():  # such as /dev/null, which must stay itself
                path.write_bytes(data)
                continue
            target = Path(os.path.realpath(path))
            drafts[target] = target.with_name(f".sift-{os.urandom(8).hex()}")
            _write_draft(drafts[target], data, target)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        error.filename = str(path)  # the draft's name would mean nothing to the user
        raise
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


def _write_draft(draft: Path, data: bytes, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        with contextlib.suppress(FileNotFoundError):
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@dataclass(frozen=True)
class LocalFile:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    def version(self) -> str | None:
        with self._faults(), contextlib.suppress(FileNotFoundError, NotADirectoryError):
            status = self.path.stat()
            return f"{status.st_ino} {status.st_mtime_ns} {status.st_size}"
        return None

    def read(self) -> bytes:
        with self._faults():
            return self.path.read_bytes()

    def write(self, data: bytes) -> None:
        with self._faults():
            write_atomically(self.path, data)

    @contextlib.contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Fault("file error", detail=f"{self.path}: {error.strerror}") from error
