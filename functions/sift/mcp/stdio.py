"""MCP on standard input and output, one message a line."""

import contextlib
import json
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from sift.mcp.dispatch import dispatch
from sift.parsing.documents import MAX_BYTES
from sift.wiring import current_pipeline

_PARALLEL_CALLS = 8


def serve_stdio() -> None:
    protocol, lock = sys.stdout.buffer, threading.Lock()

    def answer(line: bytes) -> None:
        _, reply = dispatch(line, None, lambda request: current_pipeline().run(request).body())
        if reply:
            with lock:
                protocol.write(json.dumps(reply).encode() + b"\n")
                protocol.flush()

    # Agents search in parallel, and a ping must not wait behind a search.
    with contextlib.redirect_stdout(sys.stderr), ThreadPoolExecutor(_PARALLEL_CALLS) as pool:
        for line in _lines(sys.stdin.buffer):
            if b"tools/call" in line:
                pool.submit(answer, line)
            else:
                answer(line)


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line past the limit, only enough is kept to have it refused."""
    while line := stream.readline(MAX_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_BYTES)
        if line.strip():
            yield line
