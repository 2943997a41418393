"""What a server's answer means: a page, a redirect, or a reason that there is no page."""

import contextlib
import re

from selectolax.lexbor import LexborHTMLParser

from sift.models.pages import Download, NotRead
from sift.pages.fetching.bodies import save
from sift.pages.fetching.targets import Target
from sift.pages.fetching.visit import OpenResponse
from sift.types import PageStatus

_STUB_BYTES = 2**15
_STUB_LENGTH = 400  # of its visible text
_CHALLENGE_BYTES = 2**15
_CHALLENGE = re.compile(
    rb"captcha|just a moment\.\.\.|checking your browser|cf[-_]chl|cf-browser-verification"
    rb"|ddos-guard|(you are|you're) (a )?human|not a (ro)?bot|automated access",
    re.I,
)
_REFRESH = re.compile(r"""[0-5]?\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?+(['"]?)(.+?)\1""", re.I)


def receive(answer: OpenResponse, target: Target) -> Download | Target:
    """The page, or where to ask for it next."""
    if location := answer.location:
        answer.skip()
        return target.follow(location)
    if status := _failure(answer):
        raise NotRead(status)
    download = Download(target.url, *save(answer))
    if onward := _refresh(download, answer.header("refresh"), target):
        download.body.close()
        return onward
    return download


def _failure(answer: OpenResponse) -> PageStatus | None:
    if answer.status in (404, 410):
        return "not_found"
    if (
        answer.status in (401, 402, 403, 406, 418, 429, 451)
        or answer.status > 599
        or _is_challenge(answer)
    ):
        return "wall"
    return "failed" if answer.status >= 300 or answer.status == 206 else None


def _is_challenge(answer: OpenResponse) -> bool:
    if answer.header("cf-mitigated") or answer.header("x-amzn-waf-action"):
        return True
    if answer.status != 503:
        return False
    return bool(_CHALLENGE.search(answer.body(2**20).start(_CHALLENGE_BYTES)))


def _refresh(download: Download, header: str, target: Target) -> Target | None:
    """Where a page leads that only waits, for under a minute, to forward its visitor."""
    html = download.body.read(_STUB_BYTES + 1)
    download.body.seek(0)
    if len(html) > _STUB_BYTES or "html" not in (download.content_type.lower() or "html"):
        return None
    if not header and b"refresh" not in html.lower():
        return None
    tree = LexborHTMLParser(html.decode(errors="replace"))
    meta = tree.css_first("meta[http-equiv=refresh i]")
    content = " ".join(((meta and meta.attributes.get("content")) or header).split())
    tree.strip_tags(["script", "style", "nav", "header", "footer"])
    is_stub = not tree.body or len(tree.body.text(strip=True)) < _STUB_LENGTH
    if is_stub and (match := _REFRESH.fullmatch(content)):
        with contextlib.suppress(NotRead):  # such as a link that opens an app
            if (onward := target.follow(match[2])) != target:
                return onward
    return None
