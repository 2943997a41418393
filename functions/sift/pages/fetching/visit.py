"""The connections of one fetch. Each goes to an address that the guard has passed."""

import contextlib
from collections.abc import Iterator

import httpcore
import httpx

from sift.errors import Fault
from sift.models.pages import NotRead, Vet
from sift.pages.fetching.guard import Guard
from sift.pages.fetching.targets import Target
from sift.pages.fetching.turns import Turns
from sift.transport.bodies import Body
from sift.transport.certificates import default_trust
from sift.transport.connections import new_pool, until
from sift.transport.deadline import Deadline
from sift.version import VERSION

_HEADERS = {
    "User-Agent": f"sift/{VERSION}",
    "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,text/plain;q=0.9,*/*;q=0.5",
    "Accept-Encoding": "gzip",
}
_REDIRECTS = (301, 302, 303, 307, 308)
_SKIP_SECONDS = 0.02
_SKIP_BYTES = 2**17


class OpenResponse:
    """A response whose body has yet to be read."""

    def __init__(self, response: httpcore.Response, deadline: Deadline) -> None:
        self.status = response.status
        self._chunks = response.iter_stream()
        self._headers = {name.lower(): value for name, value in response.headers}
        self._deadline = deadline

    def header(self, name: str) -> str:
        return self._headers.get(name.encode(), b"").decode("latin-1")

    @property
    def location(self) -> bytes | None:
        return self._headers.get(b"location") if self.status in _REDIRECTS else None

    def body(self, limit: int) -> Body:
        encoding = self.header("content-encoding").lower()
        if encoding in ("br", "zstd", "compress") or "," in encoding:
            raise NotRead("unsupported")
        return Body(self._chunks, encoding, limit)

    def skip(self) -> None:
        """Reads past an unwanted body, if that is quicker than opening another connection."""
        with contextlib.suppress(Fault), until(self._deadline.within(_SKIP_SECONDS)):
            Body(self._chunks, "", _SKIP_BYTES).start(_SKIP_BYTES)


class Visit:
    def __init__(
        self, guard: Guard, proxy: httpx.Proxy | None, turns: Turns, vet: Vet, deadline: Deadline
    ) -> None:
        self.vet = vet
        self.deadline = deadline
        self._guard = guard
        self._proxy = proxy
        self._turns = turns
        self._cookies: httpx.Cookies | None = None  # they last for this one fetch
        self._pools: dict[str, httpcore.ConnectionPool] = {}

    @property
    def has_cookies(self) -> bool:
        return self._cookies is not None

    def admit(self, target: Target) -> None:
        """Raises `NotRead` unless the target may be contacted. Sends nothing to it."""
        if target.origin in self._pools:
            return
        self._guard.check(target)
        addresses = None if self._proxy else self._guard.addresses(target, self.deadline)
        # Loading certificates is slow, so plain HTTP does without.
        tls = default_trust() if self._proxy or target.scheme == "https" else None
        self._pools[target.origin] = new_pool(tls, self._proxy, addresses)

    @contextlib.contextmanager
    def get(self, target: Target) -> Iterator[OpenResponse]:
        self.admit(target)
        with (
            self._turns.take(target.authority, self.deadline),
            until(self.deadline),
            contextlib.closing(self._send(target)) as response,
        ):
            answer = OpenResponse(response, self.deadline)
            if answer.location and answer.header("set-cookie"):
                self._cookies = httpx.Cookies(self._cookies)
                sent = httpx.Response(
                    answer.status, headers=response.headers, request=_named(target)
                )
                self._cookies.extract_cookies(sent)
            yield answer

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()

    def _send(self, target: Target) -> httpcore.Response:
        pool, request = self._pools[target.origin], self._request(target)
        if pool.connections:
            # A server may close a kept connection just as it is used again.
            with contextlib.suppress(httpcore.NetworkError, httpcore.RemoteProtocolError):
                return pool.handle_request(request)
        return pool.handle_request(request)

    def _request(self, target: Target) -> httpcore.Request:
        # httpcore writes the host as it is given: to a proxy, or else into the TLS handshake.
        host = target.host if self._proxy else target.host.strip("[]")
        port = None if target.authority == target.host else target.port
        url = httpcore.URL(scheme=target.scheme, host=host, port=port, target=target.request_path)
        headers = {"Host": target.authority, **_HEADERS}
        if self._cookies:
            self._cookies.set_cookie_header(request := _named(target))
            if (cookie := request.headers.get("cookie", "")).isascii() and cookie:
                headers["Cookie"] = cookie
        return httpcore.Request("GET", url, headers=list(headers.items()))


def _named(target: Target) -> httpx.Request:
    """The request as a cookie jar wants to see it."""
    try:
        return httpx.Request("GET", target.origin + target.request_path)
    except httpx.InvalidURL:
        raise NotRead("failed") from None
