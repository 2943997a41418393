"""HTTP calls that are bounded in time and size."""

import functools
import json
import ssl
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import httpx

from sift.errors import Fault, InvalidReply, Timeout
from sift.transport.certificates import default_trust
from sift.transport.deadline import Deadline
from sift.transport.forking import PerProcess
from sift.transport.proxies import proxy_for
from sift.version import VERSION

if TYPE_CHECKING:
    from sift.transport.connections import Endpoint

MAX_REPLY_BYTES = 2_000_000
_HEADERS = {"User-Agent": f"sift/{VERSION}", "Accept": "*/*", "Accept-Encoding": "gzip"}


@dataclass(frozen=True)
class HttpResponse:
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
    """Certificates and proxies are read on first use, so work that calls nobody needs neither."""

    def __init__(
        self,
        trust: Callable[[], ssl.SSLContext] = default_trust,
        proxy: Callable[[httpx.URL], httpx.Proxy | None] = proxy_for,
        max_bytes: int = MAX_REPLY_BYTES,
    ) -> None:
        self._trust = trust
        self._proxy = proxy
        self._max_bytes = max_bytes
        self._endpoints: PerProcess[dict[str, Endpoint]] = PerProcess(dict)

    def fetch(self, method: str, url: str, deadline: Deadline, **options: Any) -> HttpResponse:
        """Takes the options of `httpx.Request`. Raises `Fault`, or `ConfigError` for a setting."""
        if not deadline.remaining:
            raise Timeout
        request = _request(method, url, options)
        with self._endpoint(url.partition("?")[0]).stream(request, deadline) as response:
            body = _read(response.iter_stream(), self._max_bytes)
        headers = httpx.Headers(response.headers)
        if headers.get("content-encoding") == "gzip":
            body = _inflate(body, self._max_bytes)
        return HttpResponse(response.status, headers, body)

    def close(self) -> None:
        for endpoint in (self._endpoints.take() or {}).values():
            endpoint.close_idle()

    def _endpoint(self, url: str) -> "Endpoint":
        from sift.transport.connections import Endpoint  # httpcore is slow to import

        endpoints = self._endpoints.get()
        return endpoints.get(url) or endpoints.setdefault(
            url, Endpoint(self._trust(), self._proxy(httpx.URL(url)))
        )


@functools.lru_cache(maxsize=16)
def _parsed(url: str) -> httpx.URL:
    """Twenty judge calls go to one URL at once, and each waits for the others' parsing."""
    return httpx.URL(url)


def _request(method: str, url: str, options: dict[str, Any]) -> httpx.Request:
    try:
        request = httpx.Request(method, _parsed(url), **options)
    except httpx.InvalidURL as error:
        raise Fault("no connection", detail="InvalidURL") from error
    for name, value in _HEADERS.items():
        request.headers.setdefault(name, value)
    if request.url.userinfo:
        return next(httpx.BasicAuth(request.url.username, request.url.password).auth_flow(request))
    return request


def _read(chunks: Iterable[bytes], limit: int) -> bytes:
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if len(body) > limit:
            raise Fault("reply too large")
    return bytes(body)


def _inflate(body: bytes, limit: int) -> bytes:
    try:
        return _read([zlib.decompressobj(wbits=31).decompress(body, limit + 1)], limit)
    except zlib.error as error:
        raise InvalidReply("bad compression") from error
