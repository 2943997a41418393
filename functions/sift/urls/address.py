"""What sift needs to know about a URL."""

import functools
import hashlib
import posixpath
import re
from dataclasses import dataclass
from urllib.parse import SplitResult, unquote, urlsplit

from sift.text.invisible import visible
from sift.urls.restricted import is_academic_domain, is_government_domain
from sift.urls.suffixes import ascii_label, suffixes_for

MAX_URL_LENGTH = 4096

_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f.]*:[0-9a-f:.]+")
_NO_SCHEME = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)")
_TRACKING = re.compile(
    r"(utm_\w*|gclid|gclsrc|gad_\w+|[gw]braid|dclid|fbclid|msclkid|msockid|yclid|ttclid|twclid"
    r"|srsltid|igshid|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|ref_src)(=|$)",
    re.I,
)
# To a browser, any host that ends in a number is an IP address.
_IP_ADDRESS = re.compile(r":|(^|\.)(\d+|0x[0-9a-f]*)$")


@dataclass(frozen=True)
class Address:
    """A web URL in parts. `host` is lower-case ASCII with no leading `www`."""

    host: str
    path: str
    segments: tuple[str, ...]
    canonical: str

    @property
    def site(self) -> str:
        return site_of(self.host)

    @property
    def subdomains(self) -> list[str]:
        return self.host.removesuffix(self.site).split(".")[:-1]

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.canonical.encode()).hexdigest()[:32]


def with_scheme(url: str) -> str:
    """The URL as a browser reads it: `evil.example\\@bbc.com` is a page of evil.example."""
    url = url.strip().replace("\\", "/")
    if url.startswith("//"):
        return f"https:{url}"
    return f"https://{url}" if _NO_SCHEME.match(url) else url


@functools.lru_cache(maxsize=256)  # each stage asks about the same few URLs
def parse_url(url: str) -> Address | None:
    """None for anything but a usable http or https URL."""
    url = with_scheme(url)
    if len(url) > MAX_URL_LENGTH or visible(url) != url:
        return None
    try:
        parts = urlsplit(url)
        host, port = host_of(parts), parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host):
        return None
    if host.count(".") > 1:
        host = host.removeprefix("www.")
    path = unquote(parts.path)
    segments = tuple(filter(None, visible(posixpath.normpath("/" + path.lower())).split("/")))
    query = "&".join(sorted(p for p in parts.query.split("&") if p and not _TRACKING.match(p)))
    origin = host if port in (None, 80, 443) else f"{host}:{port}"
    canonical = origin + parts.path.rstrip("/") + (f"?{query}" if query else "")
    return Address(host, visible(path) or "/", segments, canonical)


def host_of(parts: SplitResult) -> str:
    """The host in lower-case ASCII. Raises ValueError for a name that DNS could not hold."""
    # Python lowers a capital sigma at the end of a word to the final form, which is another name.
    host = unquote(parts._replace(netloc=parts.netloc.replace("Σ", "σ")).hostname or "")
    host = host.rstrip(".")
    if len(host) <= 253:
        host = host.lower() if host.isascii() else _international(host)
    if len(host) > 253:
        raise ValueError("host name too long")
    return host


def _international(host: str) -> str:
    """IDNA 2008 with the mapping of UTS 46. Like a browser, it allows emoji and underscores."""
    import idna  # its tables are slow to load, and few hosts need them

    labels = idna.uts46_remap(host, std3_rules=False).rstrip(".").split(".")
    for label in labels:
        joiners = (found.start() for found in re.finditer("[\u200c\u200d]", label))
        if len(ascii_label(label)) > 63 or not all(idna.valid_contextj(label, i) for i in joiners):
            raise ValueError("not an international name")
    return ".".join(map(ascii_label, labels))


def parents(host: str) -> list[str]:
    """The host and each domain above it, longest first."""
    domains = [host]
    while host := host.partition(".")[2]:
        domains.append(host)
    return domains


@functools.lru_cache(maxsize=4096)
def is_academic(host: str) -> bool:
    return any(map(is_academic_domain, parents(host)[-3:]))


@functools.lru_cache(maxsize=4096)
def is_government(host: str) -> bool:
    return any(map(is_government_domain, parents(host)[-3:]))


def is_institution(host: str) -> bool:
    return is_academic(host) or is_government(host)


@functools.lru_cache(maxsize=4096)
def site_of(host: str) -> str:
    """The registrable domain: `bbc.co.uk`, and `someone.github.io`. An IP address is its own."""
    return host if _IP_ADDRESS.search(host) else suffixes_for(host).privatesuffix(host) or host


def is_public_suffix(host: str) -> bool:
    return suffixes_for(host).is_public(host)


def nearest_address(url: str) -> Address | None:
    """The site and path that an unusable URL names, whatever its scheme, port or length."""
    parts = re.match(
        r"(?:[a-z+]+:(?!\d))?/*(?:[^/?#]*@)?([^/?#:\s]*)[^/?#]*([^?#]*)",
        with_scheme(visible(url)),
        re.I,
    )
    return parts and parse_url(f"https://{parts[1]}{parts[2][:2000]}")
