"""The fetcher, against loopback servers that behave well and badly."""

import pytest

from sift.models.pages import NotRead
from sift.pages.fetching.fetcher import Fetcher
from sift.transport.deadline import Deadline
from sift.version import VERSION
from tests.fakes.web import Web

SITE = "http://site.example"
PAGE, ROBOTS = f"{SITE}/page", f"{SITE}/robots.txt"
OTHER = "http://other.example/there"
GZIP = {"Content-Encoding": "gzip"}


@pytest.fixture
def web():
    with Web() as server:
        server.pages |= {PAGE: "here", OTHER: "there"}
        yield server


@pytest.fixture
def fetcher(web):
    return Fetcher([], web.url, True)


def outcome(fetcher, url=PAGE, is_unsafe=lambda _: False, seconds=10):
    """The body and its URL, or the status and its URL."""
    try:
        download = fetcher.fetch(url, is_unsafe, Deadline.after(seconds))
    except NotRead as error:
        return error.status, error.url
    with download.body:
        return download.body.read(), download.url


def redirect(location, status=302):
    return status, "", {"Location": location}


def test_a_page_is_read_on_the_connection_of_its_robots_txt_which_is_then_closed(web):
    web.pages[f"{web.url}/a?b=c"] = "Hello"
    fetcher = Fetcher([web.address], None, True)
    download = fetcher.fetch(f"{web.url}/a?b=c#d", lambda _: False, Deadline.after(10))
    with download.body:
        assert download.body.read() == b"Hello"
    assert download[:2] == (f"{web.url}/a?b=c", "text/html; charset=utf-8")
    robots, page = web.requests
    assert robots.connection == page.connection
    assert page.headers["user-agent"] == f"sift/{VERSION}"
    assert web.hung_up.acquire(timeout=10)


def test_a_page_is_read_through_a_proxy(web, fetcher):
    assert outcome(fetcher) == (b"here", PAGE)
    assert web.urls == [ROBOTS, PAGE]
