"""The connections of one fetch. Each goes to an address that the guard has passed."""

import contextlib
from collections.abc import Iterator

import httpcore
import httpx

from sift.errors import Fault
from sift.pages.fetching.guard import Guard
from sift.pages.fetching.targets import Target
from sift.pages.fetching.turns import Turns
from sift.transport.certificates import default_trust
from sift.transport.connections import core_proxy, faults
from sift.transport.deadline import Deadline
from sift.transport.streams import DeadlineBackend
from sift.version import VERSION

_HEADERS = {
    "User-Agent": f"sift/{VERSION}",
    "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,text/plain;q=0.9,*/*;q=0.5",
    "Accept-Encoding": "gzip",
}
_REDIRECTS = (301, 302, 303, 307, 308)
_SKIP_SECONDS = 0.02
_SKIP_BYTES = 2**17


class _PinnedBackend(DeadlineBackend):
    def __init__(self, deadline: Deadline, addresses: list[str]) -> None:
        super().__init__(deadline)
        self._addresses = addresses

    def addresses(self, host: str, port: int) -> list[str]:
        return self._addresses


class OpenResponse:
    """A response whose body has yet to be read."""

    def __init__(self, response: httpcore.Response, backend: DeadlineBackend) -> None:
        self.status = response.status
        self.chunks = response.iter_stream()
        self._headers = {name.lower(): value for name, value in response.headers}
        self._backend = backend

    def header(self, name: str) -> str:
        return self._headers.get(name.encode(), b"").decode("latin-1")

    @property
    def location(self) -> bytes | None:
        return self._headers.get(b"location") if self.status in _REDIRECTS else None

    def skip(self) -> None:
        """Reads past an unwanted body, if that is quicker than opening another connection."""
        self._backend.deadline = self._backend.deadline.within(_SKIP_SECONDS)
        size = 0
        with contextlib.suppress(Fault), faults():
            while size < _SKIP_BYTES:
                if (chunk := next(self.chunks, None)) is None:
                    return
                size += len(chunk)


class Visit:
    def __init__(
        self, guard: Guard, proxy: httpx.Proxy | None, turns: Turns, deadline: Deadline
    ) -> None:
        self.deadline = deadline
        self._guard = guard
        self._proxy = proxy
        self._turns = turns
        self._backends: dict[str, DeadlineBackend] = {}
        self._pools: dict[str, httpcore.ConnectionPool] = {}

    def admit(self, target: Target) -> None:
        """Raises `NotRead` unless the target may be contacted. Sends nothing to it."""
        if target.origin in self._backends:
            return
        if self._proxy:
            self._guard.check(target)
            self._backends[target.origin] = DeadlineBackend(self.deadline)
        else:
            addresses = self._guard.addresses(target, self.deadline)
            self._backends[target.origin] = _PinnedBackend(self.deadline, addresses)

    @contextlib.contextmanager
    def get(self, target: Target) -> Iterator[OpenResponse]:
        self.admit(target)
        backend = self._backends[target.origin]
        backend.deadline = self.deadline
        with (
            self._turns.take(target.authority, self.deadline),
            faults(),
            contextlib.closing(self._send(target)) as response,
        ):
            yield OpenResponse(response, backend)

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()

    def _send(self, target: Target) -> httpcore.Response:
        pool, request = self._pool(target), self._request(target)
        if pool.connections:
            # A server may close a kept connection just as it is used again.
            with contextlib.suppress(httpcore.NetworkError, httpcore.RemoteProtocolError):
                return pool.handle_request(request)
        return pool.handle_request(request)

    def _pool(self, target: Target) -> httpcore.ConnectionPool:
        if target.origin not in self._pools:
            # Loading certificates is dear, so plain HTTP does without.
            tls = default_trust() if self._proxy or target.scheme == "https" else None
            proxy = core_proxy(self._proxy, tls) if self._proxy and tls else None
            backend = self._backends[target.origin]
            self._pools[target.origin] = httpcore.ConnectionPool(
                tls, proxy, network_backend=backend
            )
        return self._pools[target.origin]

    def _request(self, target: Target) -> httpcore.Request:
        # httpcore writes the host as it is given: to a proxy, or else into the TLS handshake.
        host = target.host if self._proxy else target.host.strip("[]")
        port = None if target.authority == target.host else target.port
        url = httpcore.URL(scheme=target.scheme, host=host, port=port, target=target.request_path)
        return httpcore.Request("GET", url, headers=[("Host", target.authority), *_HEADERS.items()])
