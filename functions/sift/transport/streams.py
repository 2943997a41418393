"""Sockets for httpcore on which everything ends by one deadline.

httpcore's own timeouts start again with each read, so a peer that drips bytes never trips them.
"""

import contextlib
import ipaddress
import socket
import ssl
from collections.abc import Iterable
from typing import Any

import httpcore

from sift.errors import Timeout
from sift.transport.deadline import Deadline, Workers

_WRITE_BYTES = 16_384


class DeadlineBackend(httpcore.NetworkBackend):
    """The `network_backend` of a pool that serves one call at a time. Set `deadline` for each.

    When time runs out, it raises sift's `Timeout` or one of httpcore's.
    """

    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline

    def seconds_left(self) -> float:
        if not (seconds := self.deadline.remaining):
            raise Timeout
        return seconds

    def addresses(self, host: str, port: int) -> list[str]:
        """The addresses to try, in order. A subclass can refuse some of them."""
        with contextlib.suppress(ValueError):
            return [str(ipaddress.ip_address(host))]
        # The resolver takes no timeout, so it runs on a thread that can be left behind.
        task = Workers(1).start(
            lambda: socket.getaddrinfo(host, port, type=socket.SOCK_STREAM), self.deadline
        )
        try:
            return [str(address[0]) for *_, address in task.result()]
        except (OSError, UnicodeError) as error:
            raise httpcore.ConnectError from error

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        def connect(address: str, seconds: float) -> httpcore.NetworkStream:
            backend = httpcore.SyncBackend()
            stream = backend.connect_tcp(address, port, seconds, local_address, socket_options)
            return _DeadlineStream(stream, self)

        *others, last = self.addresses(host, port)
        for address in others:
            # An address that never answers must leave time for the next.
            with contextlib.suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return connect(address, self.seconds_left() / 2)
        return connect(last, self.seconds_left())


class _DeadlineStream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream, backend: DeadlineBackend) -> None:
        self._stream = stream
        self._backend = backend

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._backend.seconds_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        # In pieces, or a peer that reads slowly would restart the timeout with each partial send.
        for start in range(0, len(buffer), _WRITE_BYTES):
            self._stream.write(buffer[start : start + _WRITE_BYTES], self._backend.seconds_left())

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        secured = self._stream.start_tls(ssl_context, server_hostname, self._backend.seconds_left())
        return _DeadlineStream(secured, self._backend)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
