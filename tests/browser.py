"""Chromium, driven by Playwright. It may open only files and loopback."""

import contextlib

from playwright.sync_api import sync_playwright

from tests.support import require

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"), args=_QUIET)


@contextlib.contextmanager
def tab(browser, **options):
    """A page whose `requested` lists its requests. A script error or a dialog fails the test."""
    with browser.new_context(**options) as context:
        page, troubles = context.new_page(), []
        page.requested = []
        page.set_default_timeout(15_000)
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("pageerror", troubles.append)
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda m: "Security Policy" in m.text and troubles.append(m.text))
        yield page
    assert not troubles


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > window.innerWidth")
