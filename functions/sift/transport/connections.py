"""httpx's connection pool, httpcore, on sockets where every wait ends by one deadline.

httpcore's own timeouts start again with each read, so a peer that drips bytes never trips them.
"""

import contextlib
import ipaddress
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

import httpcore
import httpx
from socksio import SOCKSError

from sift.errors import Fault, Timeout
from sift.transport.deadline import Deadline, Workers

_IDLE_SECONDS = 30
_WRITE_BYTES = 16_384
_FAILURES = (
    httpcore.NetworkError,
    httpcore.ProtocolError,
    httpcore.ProxyError,
    httpcore.UnsupportedProtocol,
    SOCKSError,
    OverflowError,  # from a port, or a SOCKS password, that its field cannot hold
)
_deadline: ContextVar[Deadline] = ContextVar("deadline")


@contextlib.contextmanager
def until(deadline: Deadline) -> Iterator[None]:
    """Bounds this thread's use of any pool, and raises its failures as `Fault` or `Timeout`."""
    token = _deadline.set(deadline)
    try:
        yield
    except httpcore.TimeoutException as error:
        raise Timeout from error
    except _FAILURES as error:
        # Once something has been sent, a message may quote the headers, and so a key.
        cause = str(error) if isinstance(error, httpcore.ConnectError) else type(error).__name__
        raise Fault("no connection", detail=cause, retry_after=0) from error
    finally:
        _deadline.reset(token)


def new_pool(
    tls: ssl.SSLContext | None, proxy: httpx.Proxy | None, addresses: list[str] | None = None
) -> httpcore.ConnectionPool:
    """For one thread at a time. Given `addresses`, it connects only to those, with no look-up."""
    via = None
    if proxy:
        proxy_tls = tls if proxy.url.scheme == "https" else None
        via = httpcore.Proxy(str(proxy.url), proxy.raw_auth, ssl_context=proxy_tls)
    backend = _Backend(_addresses_of if addresses is None else lambda _: addresses)
    return httpcore.ConnectionPool(tls, via, max_connections=None, network_backend=backend)


def _seconds_left() -> float:
    if not (seconds := _deadline.get().remaining):
        raise Timeout
    return seconds


def look_up(host: str) -> list[str]:
    answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in answers]


def _addresses_of(host: str) -> list[str]:
    with contextlib.suppress(ValueError):
        return [str(ipaddress.ip_address(host))]
    # The resolver takes no timeout, so it runs on a thread that can be left behind.
    try:
        return Workers(1).start(lambda: look_up(host), _deadline.get()).result()
    except (OSError, UnicodeError) as error:
        raise httpcore.ConnectError from error


class _Backend(httpcore.SyncBackend):
    def __init__(self, addresses: Callable[[str], list[str]]) -> None:
        self._addresses = addresses

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        *others, last = self._addresses(host)
        for address in others:
            # An address that never answers must leave time for the next.
            with contextlib.suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return _Stream(super().connect_tcp(address, port, _seconds_left() / 2))
        return _Stream(super().connect_tcp(last, port, _seconds_left()))


class _Stream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream) -> None:
        self._stream = stream
        self._used_at = time.time()

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        data = self._stream.read(max_bytes, _seconds_left())
        self._used_at = time.time()
        return data

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._used_at = time.time()
        # In pieces, or a peer that reads slowly would restart the timeout with each partial send.
        for start in range(0, len(buffer), _WRITE_BYTES):
            self._stream.write(buffer[start : start + _WRITE_BYTES], _seconds_left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: Any = None
    ) -> httpcore.NetworkStream:
        self._stream = self._stream.start_tls(ssl_context, server_hostname, _seconds_left())
        return self

    def get_extra_info(self, info: str) -> Any:
        """The pool drops an idle connection that is readable, as one that the server closed is."""
        return self._is_stale() if info == "is_readable" else self._stream.get_extra_info(info)

    def _is_stale(self) -> bool:
        # The pool's own expiry is by the monotonic clock, which may stop while a Lambda is frozen
        # or a laptop sleeps. The wall clock keeps running.
        too_old = abs(time.time() - self._used_at) > _IDLE_SECONDS
        return too_old or bool(self._stream.get_extra_info("is_readable"))

    def close(self) -> None:
        self._stream.close()

    __del__ = close  # for a pool that is dropped without being closed
