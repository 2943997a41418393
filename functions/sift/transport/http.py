"""HTTP calls that are bounded in time and size."""

import contextlib
import json
import ssl
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

import httpx

from sift.errors import Fault, InvalidReply, Timeout
from sift.transport.deadline import Deadline
from sift.version import VERSION

MAX_REPLY_BYTES = 2_000_000
_MAX_IDLE = 100
_HEADERS = {"User-Agent": f"sift/{VERSION}", "Accept-Encoding": "gzip"}
_LIMITS = httpx.Limits(keepalive_expiry=30)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes

    def json(self) -> dict[str, Any]:
        try:
            document = json.loads(self.body)
        except (ValueError, RecursionError) as error:
            raise InvalidReply("not JSON") from error
        if not isinstance(document, dict):
            raise InvalidReply("not a JSON object")
        return document

    def seconds(self, header: str) -> float | None:
        """The first number in a header such as Retry-After."""
        try:
            return max(0.0, float(self.headers[header].split(",")[0]))
        except (KeyError, ValueError):
            return None

    def fault(self, detail: str = "") -> Fault:
        """What an unwanted status means by HTTP's own conventions."""
        transient = self.status in (408, 429) or self.status >= 500
        return Fault(
            f"HTTP {self.status}",
            detail=detail,
            retry_after=(self.seconds("retry-after") or 0.1) if transient else None,
            misconfigured=self.status in (400, 401, 402, 403, 404),
        )


class Http:
    """Lends each call a client of its own, whose connection is kept for the next.

    One shared client would poll every idle connection, under a lock, twice for each request. With
    20 judge calls at once that costs more than the calls themselves.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._tls: ssl.SSLContext | None = None
        self._idle: defaultdict[str, list[httpx.Client]] = defaultdict(list)

    def fetch(self, method: str, url: str, deadline: Deadline, **request: Any) -> Reply:
        if not (timeout := deadline.remaining):
            raise Timeout
        try:
            with (
                self._borrow(url.partition("?")[0]) as client,
                client.stream(method, url, timeout=timeout, **request) as response,
            ):
                return Reply(response.status_code, response.headers, _read(response, deadline))
        except httpx.TimeoutException as error:
            raise Timeout from error
        except zlib.error as error:
            raise InvalidReply("bad compression") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            # Only the class is named: httpx quotes headers, and so keys, in some messages.
            raise Fault("no connection", detail=type(error).__name__, retry_after=0) from error

    @contextlib.contextmanager
    def _borrow(self, endpoint: str) -> Iterator[httpx.Client]:
        with self._lock:
            # Loaded on first use: the certificates are the dearest part of a cold start.
            tls = self._tls = self._tls or httpx.create_ssl_context()
            idle = self._idle[endpoint]
            kept = idle.pop() if idle else None
        client = kept or httpx.Client(verify=tls, headers=_HEADERS, limits=_LIMITS)
        try:
            yield client
        finally:
            if len(idle) < _MAX_IDLE:
                idle.append(client)
            else:
                client.close()


def _read(response: httpx.Response, deadline: Deadline) -> bytes:
    """httpx times each read alone and inflates without limit, so both are bounded here."""
    body = bytearray()
    for chunk in cast(httpx.SyncByteStream, response.stream):
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            break
        if not deadline.remaining:
            raise Timeout
    data = bytes(body)
    if response.headers.get("content-encoding") == "gzip" and len(data) <= MAX_REPLY_BYTES:
        data = zlib.decompressobj(wbits=31).decompress(data, MAX_REPLY_BYTES + 1)
    if len(data) > MAX_REPLY_BYTES:
        raise Fault("reply too large")
    return data
