"""Matching Safe Browsing's hits to the URLs that were sent.

Recorded replies name a hit by an expression: a host and path, with no scheme, that cover the URL.
Google's reference says that a hit names the requested URL. Both forms are read.
"""

import contextlib
import re
import socket
from collections.abc import Collection
from urllib.parse import SplitResult, quote_from_bytes, unquote, unquote_to_bytes, urlsplit

from sift.urls.address import host_of, parents, parse_url, with_scheme
from sift.urls.links import unwrap
from sift.urls.private import is_private_host, without_credentials

_UNESCAPED = bytes(byte for byte in range(0x21, 0x7F) if byte not in b"#%")


def lookup_urls(url: str, own_hosts: Collection[str] = ()) -> list[str]:
    """The URL as sent to Google: with no credentials and an ASCII host, or not at all if private.

    Older clients read `faß.example` as `fass.example`, so a threat may be listed under either.
    """

    def is_private(parts: SplitResult) -> bool:
        return (host := host_of(parts)) in own_hosts or is_private_host(host)

    parts = without_credentials(urlsplit(with_scheme(url)))
    if is_private(parts):
        return []
    wrapped = [urlsplit(with_scheme(u)) for u in unwrap(url).to_check[1:] if parse_url(u)]
    if any(is_private(u) or without_credentials(u) != u._replace(fragment="") for u in wrapped):
        parts = parts._replace(path="/", query="")
    if (written := unquote(parts.hostname or "")).isascii():
        return [parts.geturl()]
    hosts = [host_of(parts)]
    with contextlib.suppress(UnicodeError):
        hosts.append(written.rstrip(".").encode("idna").decode())
    port = "" if parts.port is None else f":{parts.port}"
    spellings = (parts._replace(netloc=host + port).geturl() for host in dict.fromkeys(hosts))
    return [next(spellings), *filter(parse_url, spellings)]


def covers(hit: str, url: str) -> bool:
    """Whether the hit applies. `a.example/x/` covers subdomains and all below; a URL, itself."""
    if re.match(r"https?://", hit, re.I):
        return parse_url(hit) is not None and _canonical(hit) == _canonical(url)
    hosts, path, query = _canonical(url)
    listed_host, _, listed_path = hit.partition("/")
    if listed_host not in hosts:
        return False
    listed_path = "/" + listed_path
    if listed_path.endswith("/") and path.startswith(listed_path):
        return True
    return listed_path in (path, path + query)


def _canonical(url: str) -> tuple[list[str], str, str]:
    """The host with its parents, the path, and the query with its "?", as Google spells them."""
    parts = urlsplit(url)
    # Decoding comes first in Google's rules, so an escaped "?" starts the query too.
    target = parts.path + ("?" + parts.query if "?" in url else "")
    path, mark, query = _decoded(target).partition(b"?")
    return _hosts(host_of(parts)), _escaped(_resolved(path)), _escaped(mark + query)


def _hosts(host: str) -> list[str]:
    host = ".".join(filter(None, host.split(".")))
    if ":" in host:
        return [f"[{host}]"]
    try:
        return [socket.inet_ntoa(socket.inet_aton(host))]
    except OSError:
        return parents(host)


def _decoded(text: str) -> bytes:
    data = text.encode()
    while (decoded := unquote_to_bytes(data)) != data:
        data = decoded
    return data


def _resolved(path: bytes) -> bytes:
    segments: list[bytes] = []
    for segment in path.split(b"/"):
        if segment == b"..":
            del segments[-1:]
        elif segment not in (b"", b"."):
            segments.append(segment)
    is_folder = segments and re.search(rb"/\.{0,2}$", path)
    return b"/" + b"/".join(segments) + (b"/" if is_folder else b"")


def _escaped(data: bytes) -> str:
    return quote_from_bytes(data, safe=_UNESCAPED)
