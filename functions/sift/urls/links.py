"""Where a link really leads, as far as that can be told with no network."""

import functools
import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from sift.text.invisible import visible
from sift.urls.address import parse_url, with_scheme
from sift.urls.redirectors import REDIRECTORS, Redirector

MAX_WRAPPERS = 8
_CARRIED = re.compile(r"(?<=.)(?=(https?://[^\s&*]+))", re.I)


class Link(NamedTuple):
    urls: tuple[str, ...]  # the link itself, then each URL that it wraps
    is_hidden: bool = False  # the last of them leads on, to somewhere unknown
    is_advertisement: bool = False
    is_archive: bool = False

    @property
    def to_check(self) -> tuple[str, ...]:
        """The URLs for the safety check. If the target is unknown, any URL in the link counts."""
        carried = (
            _CARRIED.findall(visible(unquote(unquote(self.urls[-1])))) if self.is_hidden else []
        )
        return (*self.urls, *carried[-MAX_WRAPPERS:])

    @property
    def target(self) -> str | None:
        return self.urls[-1] if len(self.urls) > 1 and not self.is_hidden else None


def unwrap(url: str) -> Link:
    link = Link((url,))
    while redirector := _redirector_of(link.urls[-1]):
        target = _target(redirector, link.urls[-1]) if len(link.urls) <= MAX_WRAPPERS else None
        link = Link(
            (*link.urls, target) if target else link.urls,
            target is None,
            link.is_advertisement or redirector.is_advertisement,
            link.is_archive or redirector.is_archive,
        )
        if link.is_hidden:
            break
    return link


def _redirector_of(url: str) -> Redirector | None:
    if not (address := parse_url(url)):
        return None
    # The segments, and not the path, so that `/x/../url` cannot pass for another page.
    place = f"{address.host}/{'/'.join(address.segments)}"
    return next((r for r in _candidates(address.host) if re.match(r.pattern, place)), None)


def _candidates(host: str) -> list[Redirector]:
    """Those whose pattern names the host's domain. Compiling all would slow every cold start."""
    labels = [label for label in host.split(".")[-3:-1] if label not in ("com", "co")] or [host]
    return [r for r in REDIRECTORS if labels[-1] in _words(r.pattern)]


@functools.cache
def _words(pattern: str) -> set[str]:
    return set(re.findall(r"[a-z0-9-]+", pattern))


def _target(redirector: Redirector, url: str) -> str | None:
    try:
        target = redirector.read(urlsplit(with_scheme(url))) or ""
    except ValueError:  # bad base64, or bytes that are not text
        return None
    # Refuse a backslash: parsers disagree on whether it ends the host, so the target is unsure.
    is_plain = target.isprintable() and "\\" not in target
    return with_scheme(target) if is_plain and parse_url(target) else None
