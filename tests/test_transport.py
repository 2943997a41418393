"""Searches over a network that drips, forgets connections, uses TLS or needs a proxy."""

import base64
import gzip
import json
import socket
import threading
import traceback
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sift
from sift.errors import Fault, InvalidReply, Timeout
from sift.transport.bodies import Body
from sift.transport.deadline import Deadline
from sift.transport.http import Http
from tests.fakes.brave import pages
from tests.fakes.network import Relay, self_signed
from tests.fakes.server import KEYS
from tests.support import EXAMPLE, require, tiers

TIERS = ["affiliate", "peer_reviewed"]
AWS_REPLIES = {
    "dynamodb": (200, {"Items": [], "Responses": {}}),
    "firehose": (200, {"FailedPutCount": 0, "RequestResponses": [{"RecordId": "1"}]}),
    "secretsmanager": (200, {"SecretString": json.dumps(KEYS)}),
}
DRIPS = {
    "headers": ("http", b"HTTP/1.1 200 OK\r\nX-Slow: "),
    "body": ("http", b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n"),
    "handshake": ("https", b"\x16\x03\x03\x3f\xff"),
}


@pytest.fixture
def world(llm, env):
    """Each query finds pages of its own, so that no cache can spare a call."""
    llm.brave.results = lambda query: pages(*TIERS, start=10 * int(query))
    llm.faults.update(AWS_REPLIES)
    env(SIFT_JUDGE="llm")
    return llm


@pytest.fixture
def aws(world, env):
    env(SIFT_TABLE="table", SIFT_STREAM="stream", SIFT_SECRET="secret", SIFT_OBSERVATIONS="on")
    env(SIFT_LLM_PROVIDER="bedrock")


@pytest.fixture
def relay(world):
    with Relay(world.server_port) as server:
        yield server


@pytest.fixture
def secure(world, env, tmp_path):
    """Every dependency behind TLS, with a certificate that nothing trusts yet."""
    require("openssl")
    certificate, context = self_signed(tmp_path)
    with Relay(world.server_port, context) as server:
        server.certificate = certificate
        go_through(server, world, env)
        yield server


def go_through(relay, world, env):
    env(**{name: url.replace(world.url, relay.url) for name, url in world.variables().items()})


def works(query):
    body = sift.search(str(query))
    return (tiers(body), body["safety_check"]) == (TIERS, "ok")


@pytest.mark.parametrize("part", DRIPS)
@pytest.mark.parametrize("variable", ["SIFT_BRAVE_URL", "AWS_ENDPOINT_URL_SECRETS_MANAGER"])
def test_a_call_hangs_up_on_a_reply_that_drips(relay, env, variable, part):
    scheme, relay.drip = DRIPS[part]
    env(**{variable: f"{scheme}://{relay.address}"})
    env(**{"SIFT_SECRET": "secret"} if "AWS" in variable else {})
    env(SIFT_DEADLINE_SECONDS=2 if "AWS" in variable else 1)
    with pytest.raises(sift.SiftError, match=r"in time|timeout"):
        sift.search("1")
    assert relay.hung_up.acquire(timeout=5)


@pytest.mark.parametrize("stores", ["local", "aws"])
def test_a_connection_is_kept_but_not_through_a_freeze(world, relay, env, later, request, stores):
    """Only the wall clock moves, as when a Lambda is frozen or a laptop sleeps."""
    if stores == "aws":
        request.getfixturevalue("aws")
    go_through(relay, world, env)
    assert works(1) and works(2) and str(relay.openings).count("/res/v1/") == 1
    relay.forget_connections()
    later(31)
    assert works(3) and not relay.swallowed


def test_a_slow_reply_after_quick_ones_is_asked_for_once(upstreams):
    http, url = Http(), f"{upstreams.url}/collect"
    for upstreams.delays["mirror"] in (0, 0, 0, 2.2):
        assert http.fetch("POST", url, Deadline.after(60), json={}).status == 200
    assert len(upstreams.calls["mirror"]) == 4


def test_connections_that_died_silently_fail_one_call_and_no_more(world, relay):
    def post(seconds=60):
        return http.fetch("POST", relay.url, Deadline.after(seconds), json={}).status

    http, together = Http(), threading.Barrier(3, timeout=60)
    world.faults["mirror"] = lambda call: together.wait() and None
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(post, [60] * 3)) == [200] * 3
    del world.faults["mirror"]
    relay.forget_connections()
    with pytest.raises(Timeout):
        post(1)
    assert post() == 200 and len(world.calls["mirror"]) == 4


def test_a_call_looks_at_one_kept_connection_however_many_there_are(upstreams, monkeypatch):
    """The judge keeps hundreds, and looking at each for every call would starve a busy server."""

    def post(_=None):
        return http.fetch("POST", f"{upstreams.url}/collect", Deadline.after(60), json={}).status

    http, together, looked_at = Http(), threading.Barrier(30, timeout=60), set()
    upstreams.faults["mirror"] = lambda call: together.wait() and None
    with ThreadPoolExecutor(30) as pool:
        assert list(pool.map(post, range(30))) == [200] * 30
    del upstreams.faults["mirror"]
    monkeypatch.setattr("sift.transport.connections._Stream._is_stale", lambda s: looked_at.add(s))
    assert post() == 200 and len(looked_at) == 1


def test_a_name_that_takes_for_ever_to_look_up(monkeypatch):
    done = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: done.wait(60) and [])
    with pytest.raises(Timeout):
        Http().fetch("GET", "http://localhost/", Deadline.after(0.1))
    done.set()


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [("gzip", gzip.compress), ("X-Gzip", gzip.compress), ("deflate", zlib.compress)],
)
def test_every_member_of_a_compressed_reply_is_read(upstreams, encoding, pack):
    def fetch(body):
        upstreams.faults["mirror"] = 200, body, {"content-encoding": encoding}
        return Http(max_bytes=1000).fetch("GET", upstreams.url, Deadline.after(60)).body

    assert fetch(pack(b"one ") + pack(b"") + pack(b"two")) == b"one two"
    with pytest.raises(Fault, match="too large"):
        fetch(pack(b"x" * 600) * 2)
    with pytest.raises(InvalidReply):
        fetch(pack(b"one ") + pack(b"two")[:-1])


@given(
    members=st.lists(st.tuples(st.binary(max_size=9), st.sampled_from([1, 30_000])), min_size=1),
    padding=st.sampled_from([b"", bytes(3)]),
    junk=st.sampled_from([b"", b"\n<!-- cached -->"]),
    size=st.sampled_from([1, 7, 2**16]),
)
def test_inflating_does_not_depend_on_how_the_bytes_arrive(members, padding, junk, size):
    plain = [data * times for data, times in members]
    sent = b"".join(gzip.compress(data) + padding for data in plain) + junk
    chunks = (sent[start : start + size] for start in range(0, len(sent), size))
    assert b"".join(Body(chunks, "gzip", 10**8).pieces) == b"".join(plain)


def test_aws_may_send_a_reply_of_several_megabytes(world, aws):
    world.faults["secretsmanager"] = 200, {"SecretString": json.dumps(KEYS) + " " * 5_000_000}
    assert works(1)


def test_a_password_in_a_url_is_sent_as_basic_authentication(world, env):
    env(SIFT_OBSERVATIONS="on", SIFT_OBSERVATIONS_URL=world.url.replace("//", "//me:word@"))
    assert works(1)
    assert world.calls["mirror"][0].headers["authorization"] == "Basic bWU6d29yZA=="


def test_aws_and_the_rest_each_trust_their_own_bundle(aws, secure, env):
    env(SSL_CERT_FILE=secure.certificate, AWS_CA_BUNDLE=secure.certificate)
    assert works(1)
    env(SSL_CERT_FILE="", SIFT_COUNTRY="US")
    with pytest.raises(sift.SiftError, match="Brave failed: no connection"):
        works(2)


def test_aws_refuses_a_certificate_that_it_does_not_trust(aws, secure, env):
    env(SSL_CERT_FILE=secure.certificate)
    with pytest.raises(sift.SiftError, match="secret could not be read: no connection"):
        works(1)


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "AWS_CA_BUNDLE"])
@pytest.mark.parametrize("path", [EXAMPLE, EXAMPLE.with_name("missing.pem")])
def test_a_bad_bundle_is_named(aws, env, cli, variable, path):
    env(**{variable: path})
    with pytest.raises(sift.SiftError, match=variable) as caught:
        works(1)
    assert caught.value.code == "not_configured"


@pytest.mark.parametrize("scheme", ["socks5", "socks5h"])
def test_a_socks_proxy(relay, env, scheme):
    env(ALL_PROXY=f"{scheme}://me:p%40ss@{relay.address}")
    assert works(1) and set(relay.logins) == {b"\x01\x02me\x04p@ss"}


def test_a_socks_proxy_that_speaks_something_else(relay, env):
    relay.drip = b"HTTP/1.1 400 Bad Request\r\n"
    env(ALL_PROXY=f"socks5://{relay.address}")
    with pytest.raises(sift.SiftError, match="no connection"):
        works(1)


def test_http_proxy_carries_every_call(aws, world, relay, env):
    env(HTTP_PROXY=f"me:word@{relay.address}")
    assert works(1) and works(2)
    assert all(call.target.startswith("/") for calls in world.calls.values() for call in calls)
    assert all(base64.b64encode(b"me:word") in opening for opening in relay.openings)
    assert all(name in str(relay.openings) for name in ("/res/v1/", "secretsmanager", "converse"))


def test_https_proxy_tunnels_every_call(aws, secure, env):
    with Relay(secure.server_address[1]) as proxy:
        env(HTTPS_PROXY=proxy.url)
        env(SSL_CERT_FILE=secure.certificate, AWS_CA_BUNDLE=secure.certificate)
        assert works(1) and len(proxy.openings) == len(secure.openings)


@pytest.mark.parametrize(
    ("exempt", "proxied"),
    [("a.test, 127.0.0.1", False), ("a.test,*", False), ("27.0.0.1,,127.0.0.1:1", True)],
)
def test_no_proxy(aws, relay, env, exempt, proxied):
    env(http_proxy=relay.url, NO_PROXY=exempt)
    assert works(1) and bool(relay.openings) == proxied


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("ALL_PROXY", "socks4://me:hunter2@127.0.0.1:1"),
        ("all_proxy", "socks://me:hunter2@127.0.0.1:1"),
        ("HTTP_PROXY", "http://me:hunter2/x@127.0.0.1:1"),
        ("HTTP_PROXY", "http://127.0.0.1:1#hunter2@127.0.0.1:1"),
        ("HTTP_PROXY", "http://me:hunter2@127.0.0.1:99999"),
        ("HTTPS_PROXY", "http://me:hunter2@[::1"),
        ("http_proxy", "http://me:hunter2@"),
    ],
)
@pytest.mark.parametrize("secret", ["", "secret"])
def test_a_bad_proxy_is_named_but_not_quoted(world, env, logs, variable, value, secret):
    env(**{variable: value}, SIFT_SECRET=secret)
    with pytest.raises(sift.SiftError, match=variable) as caught:
        works(1)
    assert caught.value.code == "not_configured"
    assert "hunter2" not in str([traceback.format_exception(caught.value), logs()])


def test_work_that_calls_nobody_ignores_a_bad_proxy(env, cli):
    env(ALL_PROXY="socks4://127.0.0.1:1", SSL_CERT_FILE="missing.pem")
    assert cli("classify", EXAMPLE).code == 0
