"""Where observations go. A sink is given whole JSON lines, and raises `Fault` if any is lost."""

import os
import threading
from pathlib import Path
from typing import Protocol

from sift.errors import Fault
from sift.transport.deadline import Deadline
from sift.transport.http import Http

LOG_NAME = "observations.jsonl"


class Sink(Protocol):
    name: str

    def write(self, lines: list[bytes], deadline: Deadline) -> None: ...


class JsonlSink:
    name = "file"

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()

    def write(self, lines: list[bytes], deadline: Deadline) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._lock, self._path.open("a+b") as file:
                # After a crash in mid-line, the next record must not be glued to the torn one.
                size = file.seek(0, os.SEEK_END)
                file.seek(max(0, size - 1))
                torn = file.read(1) not in (b"", b"\n")
                file.write(b"\n" * torn + b"".join(lines))
        except OSError as error:
            raise Fault("the file cannot be written", detail=str(error)) from error


class HttpSink:
    name = "mirror"

    def __init__(self, http: Http, url: str) -> None:
        self._http = http
        self._url = url

    def write(self, lines: list[bytes], deadline: Deadline) -> None:
        headers = {"Content-Type": "application/x-ndjson"}
        body = b"".join(lines)
        self._http.fetch("POST", self._url, deadline, headers=headers, content=body).checked()
