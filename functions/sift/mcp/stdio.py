"""MCP on standard input and output, one message a line."""

import contextlib
import json
import os
import select
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from sift.inputs.documents import MAX_REQUEST_BYTES
from sift.mcp.dispatch import Message, cancelled_id, dispatch, is_tool_call, peek
from sift.pipeline.timetable import Call
from sift.wiring import current_pipeline

_PARALLEL_CALLS = 8


def serve_stdio() -> None:
    """The end of the input cancels nothing: a script that pipes requests in awaits the replies."""
    session = _Session(sys.stdout.buffer)
    threading.Thread(target=session.watch_reader, daemon=True).start()
    with contextlib.redirect_stdout(sys.stderr):
        try:
            session.serve(sys.stdin.buffer)
        finally:
            session.abandon()  # after Ctrl-C, calls may still be waiting


class _Session:
    def __init__(self, output: BinaryIO) -> None:
        self._output = output
        self._writing = threading.Lock()
        self._abandoned = threading.Event()
        # By event, not by id, so that a client which reuses an id hides no call.
        self._unanswered: dict[threading.Event, str | int] = {}

    def serve(self, stream: BinaryIO) -> None:
        # Agents search in parallel, and a ping must not wait behind a search.
        pool = ThreadPoolExecutor(_PARALLEL_CALLS)
        for line in _lines(stream):
            message, cancel = peek(line), threading.Event()
            if is_tool_call(message):
                self._unanswered[cancel] = message["id"]
                pool.submit(self._answer, line, cancel)
            elif (request_id := cancelled_id(message)) is not None:
                self._cancel(request_id)
            else:
                self._answer(line, cancel)
            if self._abandoned.is_set():
                break
        pool.shutdown()

    def watch_reader(self) -> None:
        """Without `poll`, as on Windows, only a failed write shows that the reader has gone."""
        if hasattr(select, "poll"):
            poller = select.poll()
            poller.register(self._output, select.POLLERR | select.POLLHUP)
            if not any(events & select.POLLNVAL for _, events in poller.poll()):
                self.abandon()

    def abandon(self) -> None:
        self._abandoned.set()
        for cancel in self._unanswered.copy():
            cancel.set()

    def _cancel(self, request_id: str | int) -> None:
        for cancel, its_id in self._unanswered.copy().items():
            if its_id == request_id:
                cancel.set()

    def _answer(self, line: bytes, cancel: threading.Event) -> None:
        if not (cancel.is_set() or self._abandoned.is_set()):
            call = Call(cancel=cancel)
            _, reply = dispatch(line, None, lambda asked: current_pipeline().run(asked, call))
            if reply and not cancel.is_set():
                self._write(reply)
        self._unanswered.pop(cancel, None)

    def _write(self, reply: Message) -> None:
        with self._writing:
            try:
                self._output.write(json.dumps(reply).encode() + b"\n")
                self._output.flush()
            except OSError:
                self.abandon()
                # Python flushes again as it exits, and would complain.
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._output.fileno())


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line past the limit, only enough is kept to have it refused."""
    while line := stream.readline(MAX_REQUEST_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_REQUEST_BYTES)
        if line.strip():
            yield line
