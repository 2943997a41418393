"""HTTP calls that are bounded in time and size."""

import functools
import json
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import httpx

from sift.errors import Fault, InvalidReply, Timeout
from sift.transport.bodies import Body
from sift.transport.certificates import default_trust
from sift.transport.deadline import Deadline
from sift.transport.forking import PerProcess
from sift.transport.proxies import proxy_for
from sift.version import VERSION

if TYPE_CHECKING:
    from httpcore import ConnectionPool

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
            return min(max(0.0, float(self.headers[header].split(",")[0])), 10**9)
        except (KeyError, ValueError):
            return None

    def checked(self, detail: str = "") -> Self:
        if not 200 <= self.status < 300:
            raise self.fault(detail)
        return self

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
        # A call borrows a pool of its own, which so holds one connection. A shared pool would poll
        # all of its connections for every call, under one lock, and the judge keeps hundreds.
        self._idle: PerProcess[dict[str, list[ConnectionPool]]] = PerProcess(dict)

    def fetch(
        self, method: str, url: str, deadline: Deadline, pool_name: str = "", **options: Any
    ) -> HttpResponse:
        """Sends once, with the options of `httpx.Request`. Raises `Fault` or `ConfigError`.

        Each address has its own connections, unless several share a `pool_name`.
        """
        import httpcore  # slow to import

        from sift.transport.connections import new_pool, until

        if not deadline.remaining:
            raise Timeout
        request = _request(method, url, options)
        idle = self._idle.get().setdefault(pool_name or url.partition("?")[0], [])
        to = request.url
        try:
            pool = idle.pop()
        except IndexError:
            pool = new_pool(self._trust(), self._proxy(to))
        target = httpcore.URL(scheme=to.scheme, host=to.raw_host, port=to.port, target=to.raw_path)
        sending = pool.stream(method, target, headers=request.headers.raw, content=request.content)
        try:
            with until(deadline), sending as response:
                headers = httpx.Headers(response.headers)
                encoding = headers.get("content-encoding", "")
                body = Body(response.iter_stream(), encoding, self._max_bytes)
                reply = HttpResponse(response.status, headers, b"".join(body.pieces))
        except Fault:
            idle.clear()  # what broke this connection may have broken the idle ones
            raise
        idle.append(pool)
        return reply

    def close(self) -> None:
        for idle in (self._idle.take() or {}).values():
            for pool in idle:
                pool.close()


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
