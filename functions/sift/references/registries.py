"""Asking Crossref, DataCite and doi.org, each no faster than it allows."""

import re
import time
from collections import deque
from dataclasses import dataclass, field
from urllib.parse import quote

from sift.errors import Fault, InvalidReply
from sift.references.records import Work, from_crossref, from_datacite
from sift.transport.deadline import Deadline, retry_once
from sift.transport.http import Http, HttpResponse

_CALL_SECONDS = 15
_FAILURES_BEFORE_GIVING_UP = 3
_MARGIN = 1.05


class NoSuchDoi(Exception):
    """The handle system, which alone can say so, has no such DOI."""


@dataclass
class _Service:
    """One call at a time, and at most `calls` in any `seconds`."""

    http: Http
    url: str
    calls: int
    seconds: float
    params: dict[str, str] = field(default_factory=dict)
    failures: int = 0
    _ended: deque[float] = field(default_factory=lambda: deque(maxlen=1000))

    def get(self, path: str, **params: str) -> HttpResponse:
        """The reply, if its status is 200 or 404."""
        if self.failures >= _FAILURES_BEFORE_GIVING_UP:
            raise Fault("it has stopped answering")
        deadline = Deadline.after(_CALL_SECONDS)
        self.failures += 1
        reply = retry_once(lambda: self._send(path, params | self.params), deadline)
        self.failures = 0
        return reply

    def _send(self, path: str, params: dict[str, str]) -> HttpResponse:
        if len(self._ended) >= self.calls:
            time.sleep(max(0, self._ended[-self.calls] + _MARGIN * self.seconds - time.monotonic()))
        try:
            reply = self.http.fetch(
                "GET", self.url + path, Deadline.after(_CALL_SECONDS), self.url, params=params
            )
        finally:
            self._ended.append(time.monotonic())
        interval = re.fullmatch(r"(\d\d?)s", reply.headers.get("x-rate-limit-interval", ""))
        if interval and (limit := reply.seconds("x-rate-limit-limit")):
            self.calls, self.seconds = max(1, min(self.calls, int(limit))), int(interval[1])
        return reply if reply.status == 404 else reply.checked()


class Registries:
    """For one thread. Each method raises `Fault` if a registry gives no usable answer."""

    def __init__(
        self, doi_url: str, crossref_url: str, datacite_url: str, email: str | None
    ) -> None:
        http = Http(max_bytes=20_000_000)
        polite = {"mailto": email} if email else {}
        self._handles = _Service(http, doi_url, 10, 1)
        self._crossref = _Service(http, crossref_url, 10 if email else 5, 1, polite)
        self._search = _Service(http, crossref_url, 3 if email else 1, 1, polite)
        self._datacite = _Service(http, datacite_url, 500, 300)

    def by_doi(self, doi: str) -> Work | None:
        """None if it is registered with another agency. Raises `NoSuchDoi`."""
        path = quote(doi, safe="/").replace("/.", "/%2E")
        is_arxivs = doi.lower().startswith("10.48550/")
        if not is_arxivs and (reply := self._crossref.get(f"/works/{path}")).status == 200:
            return from_crossref(reply.json().get("message"))
        if (reply := self._datacite.get(f"/dois/{path}")).status == 200:
            return from_datacite(reply.json())
        code = self._handles.get(f"/api/handles/{path}", type="URL").json().get("responseCode")
        if code == 100:
            raise NoSuchDoi
        if code not in (1, 200):
            raise InvalidReply("no responseCode")
        return None

    def search(self, reference: str) -> list[Work]:
        """The top hit is often another paper, so the caller must compare each."""
        params = {"query.bibliographic": reference[:1000], "rows": "2"}
        match self._search.get("/works", **params).json():
            case {"message": {"items": list(items)}}:
                return [from_crossref(item) for item in items]
        raise InvalidReply("no items")
