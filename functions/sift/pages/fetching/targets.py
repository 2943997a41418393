"""A URL in the parts that a request needs, read just as the rest of sift reads it."""

import string
from dataclasses import dataclass
from urllib.parse import quote, urljoin, urlsplit

from sift.models.pages import NotRead
from sift.urls.address import host_of, parse_url, with_scheme

_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Target:
    scheme: str
    host: str  # lower-case ASCII, with an IPv6 address in brackets
    port: int
    path: str  # with the query

    @classmethod
    def parse(cls, url: str) -> "Target":
        """Drops the userinfo and the fragment."""
        if not parse_url(url):
            raise NotRead("refused")
        parts = urlsplit(with_scheme(url))
        host = host_of(parts)
        port = _PORTS[parts.scheme] if parts.port is None else parts.port
        path = f"{parts.path}?{parts.query}" if parts.query else parts.path
        target = cls(parts.scheme, f"[{host}]" if ":" in host else host, port, path)
        if not parse_url(target.url):  # an international name grows when it is written in ASCII
            raise NotRead("refused")
        return target

    def follow(self, location: str | bytes) -> "Target":
        """Where a redirect from here leads."""
        reference = quote(location.strip(), string.punctuation).replace("\\", "/")
        try:
            return Target.parse(urljoin(self.url, reference))
        except ValueError:
            raise NotRead("refused") from None

    @property
    def authority(self) -> str:
        return self.host if self.port == _PORTS[self.scheme] else f"{self.host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def url(self) -> str:
        return self.origin + self.path

    @property
    def request_path(self) -> str:
        return "/" + quote(self.path.removeprefix("/"), "!$%&'()*+,/:;=?@[]^|")
