"""The fetcher, against loopback servers that behave well and badly."""

import gzip
import socket
import threading
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sift.errors import ConfigError
from sift.models.pages import MAX_HTML_BYTES, MAX_PDF_BYTES, NotRead
from sift.pages.fetching.fetcher import MAX_REDIRECTS, Fetcher
from sift.transport.deadline import Deadline
from sift.urls.address import parse_url
from sift.version import VERSION
from tests.fakes.network import Relay, self_signed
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
    def vet(hop):
        if is_unsafe(hop):
            raise NotRead("unsafe")

    """The body and its URL, or the status and its URL."""
    try:
        download = fetcher.fetch(url, vet, Deadline.after(seconds))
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


def test_no_userinfo_is_sent(web, fetcher):
    web.pages[PAGE] = 302, "", {"Location": "//u:p@site.example/2"}
    web.pages[f"{SITE}/2"] = "two"
    assert outcome(fetcher, "http://me:secret@site.example/page") == (b"two", f"{SITE}/2")
    sent = {name for request in web.requests for name in request.headers}
    assert sent == {"host", "user-agent", "accept", "accept-encoding"}


@pytest.mark.parametrize(
    ("url", "requested"),
    [
        ("http://evil.example\\@bbc.com/", "http://evil.example/@bbc.com/"),
        (" HTTP://WWW.Site.Example.:80?q ", "http://www.site.example/?q"),
        ("http://bücher.example/a b/é%20", "http://xn--bcher-kva.example/a%20b/%C3%A9%20"),
        ("http://site.example//a\r\nb", "http://site.example//ab"),
    ],
)
def test_a_url_is_read_as_the_rest_of_sift_reads_it(web, fetcher, url, requested):
    web.pages[requested] = "found"
    body, final = outcome(fetcher, url)
    assert (body, parse_url(final).host) == (b"found", parse_url(url).host)


def test_a_url_without_a_scheme_is_https(web, fetcher):
    assert outcome(fetcher, "site.example/page") == ("failed", None)
    assert web.urls == ["https://site.example:443"]


def test_tls_checks_the_name_and_not_the_address(env, tmp_path):
    certificate, tls = self_signed(tmp_path)  # for 127.0.0.1 alone
    names = []
    tls.sni_callback = lambda _socket, name, _context: names.append(name)
    env(SSL_CERT_FILE=certificate)
    with Web(tls) as web, Relay(web.server_port) as proxy:
        named = f"site.example:{web.server_port}"
        web.pages[f"{web.url}/"] = "secure"
        fetcher = Fetcher([web.address, named], None, True, lambda _: ["127.0.0.1"])
        assert outcome(fetcher, f"https://{named}/")[0] == "failed"
        assert names == ["site.example"]
        assert outcome(fetcher, web.url)[0] == b"secure"
        assert outcome(Fetcher([web.address], proxy.url, True), web.url)[0] == b"secure"


def test_a_bad_proxy_names_its_variable():
    with pytest.raises(ConfigError, match="SIFT_PAGES_PROXY"):
        Fetcher([], "ftp://proxy.example", True)


@pytest.mark.parametrize(
    ("page", "status"),
    [
        *[((code, "", {}), "not_found") for code in (404, 410)],
        *[((code, "", {}), "wall") for code in (401, 402, 403, 429, 451)],
        *[((code, "Down", {}), "failed") for code in (206, 302, 304, 400, 500, 503)],
        ((503, "<title>Just a moment...</title>", {}), "wall"),
        ((503, "", {"cf-mitigated": "challenge"}), "wall"),
        ((202, "", {"x-amzn-waf-action": "challenge"}), "wall"),
        ("refused", "failed"),
        ((200, "short", {"Content-Length": 99}), "failed"),
        (
            (200, "5\r\nshort\r\n", {"Content-Length": None, "Transfer-Encoding": "chunked"}),
            "failed",
        ),
        ((200, gzip.compress(b"whole")[:-4], GZIP), "failed"),
        ((200, "not gzip", GZIP), "failed"),
        ((200, gzip.compress(b"whole") + gzip.compress(b"cut")[:-4], GZIP), "failed"),
        ((200, "x", {"X-Long": "x" * 300_000}), "failed"),
        ((200, "x", {"Content-Encoding": "br"}), "unsupported"),
        ((200, b"PK\3\4\0\0", {"Content-Type": "application/octet-stream"}), "unsupported"),
        ((200, "words", {"Content-Type": "application/msword"}), "unsupported"),
        # Had these been downloaded, they would have been found to be cut short.
        *[
            ((200, "x" * 20, {"Content-Type": kind, "Content-Length": 99}), "unsupported")
            for kind in ("image/png", "image/svg+xml", "video/mp4", "application/zip")
        ],
        ((200, "", {"Content-Length": "9" * 5000}), "failed"),
        ((200, "<html>", {"Content-Length": MAX_HTML_BYTES + 1}), "too_large"),
        ((200, b"%PDF-", {"Content-Length": MAX_PDF_BYTES + 1}), "too_large"),
        ("endless", "too_large"),
    ],
)
def test_an_answer_that_is_no_page(web, fetcher, page, status):
    web.pages[PAGE] = page
    assert outcome(fetcher) == (status, None)


@pytest.mark.parametrize("url", [PAGE, ROBOTS])
@pytest.mark.parametrize("stall", ["hung", "drip", "drip-headers"])
def test_a_stall_times_out_and_is_hung_up_on(web, fetcher, url, stall):
    web.pages[url] = stall
    assert outcome(fetcher, seconds=0.15) == ("timeout", None)
    assert not web.requests or web.hung_up.acquire(timeout=10)
    web.pages = {PAGE: "here"}
    assert outcome(fetcher) == (b"here", PAGE)


@pytest.mark.parametrize(
    ("start", "kind", "limit"),
    [
        (b"<p>", "text/html", MAX_HTML_BYTES),
        (b"%PDF-", "text/html", MAX_PDF_BYTES),
        (b"%PDF-", "application/octet-stream", MAX_PDF_BYTES),
        (b"\n%PDF-", "Application/PDF", MAX_PDF_BYTES),
    ],
)
@pytest.mark.parametrize("how", ["plain", "unsized", "gzip"])
def test_size_limits_are_exact(web, fetcher, start, kind, limit, how):
    headers = {"plain": {}, "unsized": {"Content-Length": None}, "gzip": GZIP}[how]
    for size in (limit, limit + 1):
        body = start.ljust(size)
        sent = gzip.compress(body, 1) if how == "gzip" else body
        web.pages[PAGE] = 200, sent, headers | {"Content-Type": kind}
        is_right = outcome(fetcher)[0] == (body if size == limit else "too_large")
        assert is_right


def test_every_member_of_a_gzip_body_is_read(web, fetcher):
    web.pages[PAGE] = 200, gzip.compress(b"<p>One") + gzip.compress(b" two"), GZIP
    with fetcher.fetch(PAGE, lambda _: False, Deadline.after(60)).body as body:
        assert body.read() == b"<p>One two"


def test_compressed_bytes_count_though_they_inflate_to_nothing(web, fetcher):
    packer = zlib.compressobj(wbits=31)
    start = packer.compress(b"<html>") + packer.flush(zlib.Z_SYNC_FLUSH)
    body = start + b"\0\0\0\xff\xff" * (MAX_HTML_BYTES // 4) + packer.flush()
    web.pages[PAGE] = 200, body, GZIP | {"Content-Length": None}
    assert outcome(fetcher)[0] == "too_large"


def test_a_large_pdf_is_not_held_in_memory(web, fetcher):
    web.pages[PAGE] = 200, gzip.compress(b"%PDF-".ljust(MAX_PDF_BYTES), 1), GZIP
    outcome(fetcher, OTHER)
    tracemalloc.start()
    try:
        download = fetcher.fetch(PAGE, lambda _: False, Deadline.after(10))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    download.body.close()
    assert download.content_type == "application/pdf"
    assert peak < MAX_PDF_BYTES / 4


@pytest.mark.parametrize(
    "page",
    [
        *[redirect(OTHER, status) for status in (301, 302, 303, 307, 308)],
        redirect("\\\\other.example\\there#part"),
        f'<head><noscript><META http-equiv="Refresh" content="0;URL={OTHER}"></noscript></head>',
        f"<meta content=\"0; url='{OTHER}'\" http-equiv=refresh>",
    ],
)
def test_each_hop_is_checked_before_it_is_requested(web, fetcher, page):
    web.pages[PAGE] = page
    asked = []
    result = outcome(fetcher, f"{PAGE}#top", lambda url: asked.append((url, web.urls)))
    assert result == (b"there", OTHER)
    assert asked == [(f"{PAGE}#top", []), (OTHER, [ROBOTS, PAGE])]


@pytest.mark.parametrize(
    "page",
    [
        f'<meta http-equiv=refresh content="600;url={OTHER}">',
        f'<meta http-equiv=refresh content="0;url={PAGE}">',
        '<meta http-equiv=refresh content="0;url=app://open">',
        '<meta http-equiv=refresh content="0;url=">',
        "<meta http-equiv=refresh content>",
        f'<!-- <meta http-equiv=refresh content="0;url={OTHER}"> -->',
        f'<meta http-equiv=refresh content="0;url={OTHER}">' + "An article. " * 500,
        (200, f'<meta http-equiv=refresh content="0;url={OTHER}">', {"Content-Type": "text/plain"}),
    ],
    ids=range(8),
)
def test_other_refreshes_are_not_followed(web, fetcher, page):
    web.pages[PAGE] = page
    body, url = outcome(fetcher)
    assert b"refresh" in body
    assert url == PAGE


@pytest.mark.parametrize(("unsafe", "requested"), [(PAGE, []), (OTHER, [ROBOTS, PAGE])])
def test_an_unsafe_url_is_not_requested(web, fetcher, unsafe, requested):
    web.pages[PAGE] = redirect(OTHER)
    assert outcome(fetcher, PAGE, lambda url: url == unsafe) == ("unsafe", unsafe)
    assert web.urls == requested


def test_a_failure_says_where_the_redirects_led(web, fetcher):
    web.pages[PAGE] = redirect("gone.html")
    assert outcome(fetcher) == ("not_found", f"{SITE}/gone.html")


def test_a_loop_ends(web, fetcher):
    web.pages[PAGE] = redirect(PAGE)
    assert outcome(fetcher)[0] == "failed"
    assert web.urls.count(PAGE) == MAX_REDIRECTS + 1


def test_a_kept_connection_that_the_server_drops_is_replaced(web, fetcher):
    web.pages[PAGE] = lambda r: "refused" if r.connection == web.requests[0].connection else "here"
    assert outcome(fetcher)[0] == b"here"


def test_any_url_or_location_gives_a_page_or_a_status(web, fetcher):
    pieces = ["http://", "//", "site.example", *"[]:@%/\\?#. \t0é\0", "::1", "%ff", "xn--", "99999"]

    @settings(max_examples=30)
    @given(st.lists(st.sampled_from(pieces), max_size=8).map("".join))
    def check(text):
        web.pages[PAGE] = redirect(text)
        for url in (text, f"http://{text}", f"{SITE}{text}", PAGE):
            final = outcome(fetcher, url)[1]
            assert final is None or parse_url(final)

    check()


@pytest.mark.parametrize(
    ("robots", "allowed"),
    [
        ("User-agent: *\nDisallow: /pa", False),
        ("\ufeffuser-agent: *\rdisallow: /*ge$ # why", False),
        ("User-agent: *\nDisallow: /\nAllow: /page", True),
        ("User-agent: other\nDisallow: /", True),
        ("User-agent: si\nUser-agent: sifter\nDisallow: /", True),
        ("User-agent: *\nDisallow: /\nUser-agent: Sift\nDisallow:", True),
        ("User-agent: *\nDisallow: /\nUser-agent: sift", True),
        ("User-agent: sift/1.0\n\nUser-agent: other\nDisallow: /\nUser-agent: *\nAllow: /", False),
        ("User-agent: sift\nAllow: /a\nUser-agent: sift\nDisallow: /page", False),
        ("#" * 500 * 1024 + "\nUser-agent: *\nDisallow: /\n" + "#" * 2**21, False),
        ("User-agent: *\n".ljust(512 * 1024 - 12, "#") + "\nDisallow: /private", True),
        ("".join(f"user-agent:{n}\n" for n in range(15_000)) + "disallow:/\n" * 20_000, True),
        ("endless", True),
        ((403, "User-agent: *\nDisallow: /", {}), True),
        ((500, "", {}), False),
        ((200, "User-agent: *", {"Content-Length": 99}), False),
        (redirect(ROBOTS), True),
        (redirect("http://other.example/rules"), False),
    ],
    ids=range(18),
)
def test_robots_txt(web, fetcher, robots, allowed):
    web.pages |= {ROBOTS: robots, "http://other.example/rules": "User-agent: *\nDisallow: /"}
    assert outcome(fetcher)[0] == (b"here" if allowed else "disallowed")
    assert (PAGE in web.urls) == allowed


def test_robots_txt_binds_a_redirect_unless_it_is_ignored(web, fetcher):
    web.pages[PAGE] = redirect(OTHER)
    web.pages["http://other.example/robots.txt"] = "User-agent: *\nDisallow: /"
    assert outcome(Fetcher([], web.url, False)) == (b"there", OTHER)
    assert web.urls == [PAGE, OTHER]
    assert outcome(fetcher) == ("disallowed", OTHER)


@pytest.mark.parametrize(("status", "seconds"), [(200, 24 * 3600), (503, 60)])
def test_robots_txt_is_kept_for_a_while(web, fetcher, later, status, seconds):
    web.pages[ROBOTS] = status, "User-agent: *\nDisallow: /", {}
    outcome(fetcher)
    del web.pages[ROBOTS]
    later(seconds - 20)
    assert outcome(fetcher)[0] == "disallowed"
    later(20)
    assert outcome(fetcher)[0] == b"here"


def test_only_so_many_rules_are_kept(web, fetcher):
    sites = [f"http://{n}.example" for n in range(9)]
    for site in [*sites, sites[-1], sites[0]]:
        web.pages[f"{site}/robots.txt"] = "User-agent: *\nDisallow: /" + "x" * 500_000
        outcome(fetcher, site)
    assert [web.urls.count(f"{sites[n]}/robots.txt") for n in (0, -1)] == [2, 1]


def test_a_host_that_is_not_listening_has_failed():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        assert outcome(Fetcher([address], None, True), f"http://{address}/")[0] == "failed"


def test_a_busy_host_gets_two_calls_and_one_for_robots_txt_and_starves_no_other(web, fetcher):
    arrived, release = threading.Semaphore(0), threading.Event()

    def held(_):
        arrived.release()
        release.wait(10)
        return "here"

    web.pages[PAGE], web.delays[ROBOTS] = held, 0.05
    with ThreadPoolExecutor(5) as pool:
        results = pool.map(outcome, [fetcher] * 5)
        assert arrived.acquire(timeout=10) and arrived.acquire(timeout=10)
        assert outcome(fetcher, OTHER)[0] == b"there"
        assert outcome(fetcher, seconds=0.1)[0] == "timeout"
        assert web.urls.count(PAGE) == 2
        release.set()
    assert list(results) == [(b"here", PAGE)] * 5
    assert web.urls.count(ROBOTS) == 1


def test_rules_too_dear_to_match_against_a_long_url_disallow_it(web, fetcher):
    web.pages[ROBOTS] = "User-agent: *\n" + "Disallow: /*ab\n" * 6000
    assert outcome(fetcher, f"{SITE}/{'a' * 4000}")[0] == "disallowed"
    assert outcome(fetcher)[0] == b"here"
