"""Private addresses are never reached.

The guard is tested as a plain function. A whole fetch is only ever aimed at a test's own server.
"""

import socket
import threading

import pytest

from sift.errors import Timeout
from sift.models.pages import NotRead
from sift.pages.fetching.fetcher import Fetcher
from sift.pages.fetching.guard import Guard
from sift.pages.fetching.targets import Target
from sift.transport.deadline import Deadline
from tests.fakes.web import Web
from tests.test_fetching import outcome, redirect

PUBLIC = ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]
PRIVATE = """
    127.0.0.1 127.255.0.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254
    100.64.0.1 100.100.100.200 168.63.129.16 192.0.0.9 192.88.99.1 198.18.0.1 224.0.0.1 240.0.0.1
    255.255.255.255 :: ::1 fe80::1 fec0::1 fd00:ec2::254 ff02::1 ff0e::1 ::127.0.0.1
    ::ffff:127.0.0.1 ::ffff:a00:1 ::ffff:0:a00:1 64:ff9b::7f00:1 64:ff9b::e000:1 64:ff9b:1::1
    2002:7f00:1:: 2001:0:4136:e378:8000:63bf:80ff:fffe 2001:db8::1 fe80::1%eth0 2606:2800::1%eth0
""".split()
SPELLINGS = """
    2130706433 017700000001 0x7f000001 0X7F.1 0177.0.0.1 010.0.0.1 127.1 127.0.1 0 0x 127.0.0.1.
    １２７.０.０.１ 127。0。0。1 ①②⑦.0.0.1 %31%32%37.0.0.1 4294967297 [fe80::1%25eth0] %3A%3A1
    localhost LOCALHOST. a.b.localhost ｌｏｃａｌｈｏｓｔ localhost.localdomain ip6-localhost
    site.example@127.0.0.1 127.0.0.1\\@site.example 127.0.0.1#@site.example
    site.example:22 site.example:0 site.example:8080
""".split()


def bracketed(address):
    return f"[{address}]" if ":" in address else address


def addresses(url, answers=PUBLIC, allow=()):
    try:
        return Guard(allow, lambda _: answers).addresses(Target.parse(url), Deadline.after(10))
    except NotRead as error:
        return error.status


@pytest.mark.parametrize("address", PUBLIC)
def test_a_public_address_passes(address):
    assert addresses(f"https://{bracketed(address)}/", []) == [address]
    assert addresses("http://1.0x.example/", [address]) == [address]


@pytest.mark.parametrize("address", PRIVATE)
def test_one_private_answer_refuses_a_name(address):
    assert addresses("http://site.example/", [*PUBLIC, address]) == "refused"


@pytest.mark.parametrize("host", [*map(bracketed, PRIVATE), *SPELLINGS])
def test_a_private_host_is_refused_with_no_look_up(host):
    assert addresses(f"http://{host}/") == "refused"
    with pytest.raises(NotRead, match="refused"):
        Guard([], None).check(Target.parse("http://site.example/").follow(f"//{host}/"))


@pytest.mark.parametrize("url", ["file:///etc/hosts", "ftp://site.example/", "http://", ""])
def test_only_web_urls_pass(url):
    assert addresses(url) == "refused"


@pytest.mark.parametrize(
    ("entry", "url", "passes"),
    [
        ("wiki.example", "https://WIKI.example./", True),
        ("wiki.example", "http://wiki.example:8080/", False),
        ("wiki.example", "http://a.wiki.example/", False),
        ("wiki.example:8080", "http://wiki.example:8080/", True),
        ("wiki.example:8080", "http://wiki.example/", False),
        ("wiki.example:443", "https://wiki.example/", True),
        ("[::1]:8080", "http://[::1]:8080/", True),
        ("10.0.0.1", "http://wiki.example/", False),
    ],
)
def test_the_allow_list_is_exact(entry, url, passes):
    assert (addresses(url, ["10.0.0.1"], [entry]) != "refused") == passes


@pytest.mark.parametrize(
    ("code", "status"), [(socket.EAI_NONAME, "not_found"), (socket.EAI_AGAIN, "failed")]
)
def test_a_name_that_does_not_resolve(code, status):
    def resolve(_):
        raise socket.gaierror(code, "")

    assert outcome(Fetcher([], None, True, resolve), "http://site.example/") == (status, None)


def test_a_hung_resolver_is_left_behind():
    done = threading.Event()
    with pytest.raises(Timeout):
        Guard([], lambda _: done.wait(10)).addresses(
            Target.parse("a.example"), Deadline.after(0.05)
        )
    done.set()


@pytest.fixture
def web():
    with Web() as server:
        yield server


@pytest.fixture
def private():
    with Web() as server:
        yield server
    assert not server.requests


def test_a_private_server_is_not_reached_nor_sent_for_a_safety_check(web, private):
    fetcher, asked = Fetcher([web.address], None, True), []
    web.pages[f"{web.url}/a"] = redirect(private.url)
    web.pages[f"{web.url}/b"] = f'<meta http-equiv=refresh content="0;url={private.url}">'
    for url in (private.url, *web.pages):
        assert outcome(fetcher, url, asked.append) == ("refused", None)
    assert asked == list(web.pages)


def test_robots_txt_cannot_lead_to_a_private_server(web, private):
    web.pages[f"{web.url}/robots.txt"] = redirect(private.url)
    assert outcome(Fetcher([web.address], None, True), web.url)[0] == "disallowed"


def test_a_name_is_looked_up_once_however_many_connections_are_made(web):
    host, answers = f"site.example:{web.server_port}", [["127.0.0.1"]]
    web.pages[f"http://{host}/robots.txt"] = 404, "", {"Connection": "close"}
    web.pages[f"http://{host}/"] = "here"
    fetcher = Fetcher([host], None, True, lambda _: answers.pop())
    assert outcome(fetcher, f"http://{host}/")[0] == b"here"
    assert len({request.connection for request in web.requests}) == 2


def test_a_proxy_is_not_asked_for_a_private_address(private):
    assert outcome(Fetcher([], private.url, True), private.url)[0] == "refused"


def test_the_proxies_of_the_environment_are_ignored(env, web, private):
    env(HTTP_PROXY=private.url, ALL_PROXY=private.url)
    web.pages[f"{web.url}/"] = "here"
    assert outcome(Fetcher([web.address], None, True), web.url)[0] == b"here"
