"""What sift needs to know about a URL."""

import functools
import hashlib
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from publicsuffixlist import PSLFILE, PublicSuffixList

from sift.parsing.text import INVISIBLE

MAX_URL_LENGTH = 4096

_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f.]*:[0-9a-f:.]+")
_NO_SCHEME = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)")
_TRACKING = re.compile(
    r"(utm_\w*|gclid|gclsrc|gad_\w+|[gw]braid|dclid|fbclid|msclkid|msockid|yclid|ttclid|twclid"
    r"|srsltid|igshid|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|ref_src)(=|$)",
    re.I,
)
_ACADEMIC = re.compile(r"(^|\.)(edu|(edu|ac|sch|k12)\.[a-z]{2}|k12\.[a-z]{2}\.us|(ed|ad)\.jp)$")
_GOVERNMENT = re.compile(
    r"(^|\.)(gov|mil|int|(gov|gob|gouv|govt|mil)\.[a-z]{2}|go\.(jp|kr|id|th|ke|tz|ug|cr)"
    r"|gov\.(scot|wales)|lg\.jp|gv\.at|gub\.uy|(gc|canada|gouv\.qc|gov\.[a-z]{2})\.ca|europa\.eu"
    r"|(nhs|police|parliament|mod|judiciary)\.uk|bund\.de|admin\.ch|fgov\.be|(jus|leg)\.br"
    r"|nic\.in|((state|co|ci)\.([a-z-]+\.)?[a-z]{2}|fed)\.us)$"
)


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
    return f"https://{url}" if _NO_SCHEME.match(url) else url


def parse_url(url: str) -> Address | None:
    """None for anything but a usable http or https URL."""
    url = with_scheme(url)
    if len(url) > MAX_URL_LENGTH or INVISIBLE.search(url):
        return None
    try:
        parts = urlsplit(url)
        host, port = ascii_host(parts.hostname or ""), parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host):
        return None
    if host.count(".") > 1:
        host = host.removeprefix("www.")
    path = unquote(parts.path)
    segments = tuple(filter(None, posixpath.normpath("/" + path.lower()).split("/")))
    query = "&".join(sorted(p for p in parts.query.split("&") if p and not _TRACKING.match(p)))
    origin = host if port in (None, 80, 443) else f"{host}:{port}"
    canonical = origin + parts.path.rstrip("/") + (f"?{query}" if query else "")
    return Address(host, path or "/", segments, canonical)


def ascii_host(host: str) -> str:
    """Raises ValueError for a name that DNS could not hold."""
    host = unquote(host).rstrip(".").lower()
    if len(host) > 253:
        raise ValueError("host name too long")
    return host if host.isascii() else host.encode("idna").decode()


def parents(host: str) -> list[str]:
    """The host and each domain above it, longest first."""
    domains = [host]
    while host := host.partition(".")[2]:
        domains.append(host)
    return domains


def is_academic(host: str) -> bool:
    return bool(_ACADEMIC.search(host))


def is_government(host: str) -> bool:
    return bool(_GOVERNMENT.search(host))


def is_institution(host: str) -> bool:
    return is_academic(host) or is_government(host)


@functools.lru_cache(maxsize=4096)
def site_of(host: str) -> str:
    """The registrable domain: `bbc.co.uk`, and `someone.github.io`."""
    return _suffixes(host.rpartition(".")[2]).privatesuffix(host) or host


def is_public_suffix(host: str) -> bool:
    return _suffixes(host.rpartition(".")[2]).is_public(host)


@functools.lru_cache(maxsize=512)
def _suffixes(top_level: str) -> PublicSuffixList:
    """One top-level domain's rules. Parsing the whole list would add a tenth to a cold start."""
    return PublicSuffixList(_rules().get(top_level, []), accept_encoded_idn=False)


@functools.cache
def _rules() -> dict[str, list[str]]:
    rules: dict[str, list[str]] = {}
    for rule in re.findall(r"\n([^/\s]\S*)", Path(PSLFILE).read_text("utf-8")):
        rules.setdefault(rule.rpartition(".")[2], []).append(rule)
    return rules
