"""What a server's answer means: a page, a redirect, or a reason that there is no page."""

import contextlib
import re

from selectolax.lexbor import LexborHTMLParser

from sift.models.pages import Download, NotRead
from sift.pages.fetching.bodies import save
from sift.pages.fetching.targets import Target
from sift.pages.fetching.visit import OpenResponse
from sift.types import PageStatus

_TINY_BYTES = 4096
_CHALLENGE_BYTES = 2**15
_CHALLENGE = re.compile(
    rb"captcha|just a moment\.\.\.|checking your browser|cf[-_]chl|cf-browser-verification"
    rb"|ddos-guard|(you are|you're) (a )?human|not a (ro)?bot|automated access",
    re.I,
)
_REFRESH = re.compile(r"""0+(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?+(['"]?)(.+?)\1""", re.I)


def receive(answer: OpenResponse, target: Target) -> Download | Target:
    """The page, or where to ask for it next."""
    if location := answer.location:
        answer.skip()
        return target.follow(location)
    if status := _failure(answer):
        raise NotRead(status)
    download = Download(target.url, *save(answer))
    if onward := _refresh(download, target):
        download.body.close()
        return onward
    return download


def _failure(answer: OpenResponse) -> PageStatus | None:
    if answer.status in (404, 410):
        return "not_found"
    if answer.status in (401, 402, 403, 429, 451) or _is_challenge(answer):
        return "wall"
    return "failed" if answer.status >= 300 or answer.status == 206 else None


def _is_challenge(answer: OpenResponse) -> bool:
    if answer.header("cf-mitigated") or answer.header("x-amzn-waf-action"):
        return True
    if answer.status != 503:
        return False
    return bool(_CHALLENGE.search(answer.body(2**20).start(_CHALLENGE_BYTES)))


def _refresh(download: Download, target: Target) -> Target | None:
    """Where a page leads that is no more than an immediate `<meta http-equiv=refresh>`."""
    html = download.body.read(_TINY_BYTES + 1)
    download.body.seek(0)
    if len(html) > _TINY_BYTES or "html" not in (download.content_type.lower() or "html"):
        return None
    meta = LexborHTMLParser(html.decode(errors="replace")).css_first("meta[http-equiv=refresh i]")
    content = " ".join((meta.attributes.get("content") or "").split()) if meta else ""
    if match := _REFRESH.fullmatch(content):
        with contextlib.suppress(NotRead):  # such as a link that opens an app
            if (onward := target.follow(match[2])) != target:
                return onward
    return None
