import contextlib
import json
import socket
import sys
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from sift.api.paths import METHODS
from tests.fakes.brave import result
from tests.support import SIFT, free_port, read_lines, running, serving

KEY = "a-key-for-these-tests"
BEARER = {"Authorization": f"Bearer {KEY}"}
PAGE = {"Origin": "https://app.example"}


@pytest.fixture
def client(upstreams, log_file):
    with serving() as (url, _), httpx.Client(base_url=url, timeout=30) as client:
        yield client


def test_parallel_callers_get_their_own_answers_and_are_logged_once(client, upstreams, log_file):
    upstreams.brave.results = lambda query: [result(f"https://{query}.example/")]
    queries = [f"q{n}" for n in range(80)]
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda q: client.post("/search", json={"query": q}), queries))
    assert [r.json()["results"][0]["url"] for r in replies] == [
        f"https://{q}.example/" for q in queries
    ]
    assert sorted(r["query"] for r in read_lines(log_file) if r["kind"] == "search") == sorted(
        queries
    )


def test_strangers_are_refused_on_every_route(client):
    for method, path in [("GET", "/health"), ("POST", "/search"), ("POST", "/mcp")]:
        for header in (
            {"Host": "evil.example"},
            {"Host": "localhost.evil.example"},
            {"Origin": "https://evil.example"},
            {"Origin": "null"},
        ):
            assert client.request(method, path, headers=header).status_code == 403
    assert client.get("/health", headers={"Origin": "http://localhost:3000"}).status_code == 200


def test_bodies_may_be_chunked_but_not_enormous(client):
    body = json.dumps({"results": ["https://bbc.com/news/1"]}).encode()
    assert client.post("/classify", content=iter([body[:5], body[5:]])).json()["stats"][
        "preset_hits"
    ]
    assert client.post("/classify", content=b" " * 9_000_000).json()["error"]["code"] == "too_large"
    assert client.post("/classify", content=iter([b" " * 999_999] * 3)).status_code == 413
    assert client.request("PATCH", "/search").status_code == 405


def test_a_busy_port_is_a_clear_error(cli, upstreams, env):
    env(POWERTOOLS_METRICS_DISABLED="true")
    done = cli("serve", "--port", upstreams.server_port)
    assert done.code == 1 and "Cannot listen" in done.err


@pytest.mark.parametrize(("concurrency", "places"), [("", 20), (100, 16)])
def test_what_cannot_be_served_is_refused_and_cheap_routes_still_answer(
    llm, env, concurrency, places
):
    def hold(call):
        arrived.release()
        go_on.wait(30)

    def search(number):
        return client.post("/search", json={"query": str(number)})

    def rpc(method, **params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return client.post("/mcp", json=body)

    env(SIFT_LLM_CONCURRENCY=concurrency, SIFT_DEADLINE_SECONDS=60)
    arrived, go_on = threading.Semaphore(0), threading.Event()
    llm.faults["brave"], llm.brave.results = hold, [result("https://a.example/")]
    with (
        ThreadPoolExecutor(places) as pool,
        serving() as (url, _),
        httpx.Client(base_url=url, timeout=30) as client,
    ):
        admitted = pool.map(search, range(places))
        assert all(arrived.acquire(timeout=30) for _ in range(places))
        for reply in (
            client.post("/classify/?a=1", json={"results": []}),
            rpc("tools/call", name="classify_results", arguments={"results": []}),
            client.post("/search", json={}),
        ):
            assert (reply.status_code, reply.headers["Retry-After"]) == (503, "1")
            assert reply.json()["error"]["code"] == "overloaded"
        as_tavily = client.post("/tavily/search", json={"query": "x"})
        assert as_tavily.status_code == 503 and "busy" in as_tavily.json()["detail"]["error"]
        cheap = [client.get("/health"), client.get("/openapi.json"), rpc("ping"), rpc("tools/list")]
        assert {reply.status_code for reply in cheap} == {200}
        go_on.set()
        assert {reply.status_code for reply in admitted} == {200}
        # Every place comes back, after an error too, before its caller can ask again.
        assert {client.post("/search", json={}).status_code for _ in range(places + 1)} == {422}
        assert {reply.status_code for reply in pool.map(search, range(3 * places))} == {200}


@contextlib.contextmanager
def serving_on(host, *arguments, **options):
    url = f"http://{host}:{(port := free_port())}"
    command = [*SIFT, "serve", "--port", str(port), *arguments]
    with (
        httpx.Client(base_url=url, timeout=30) as client,
        running(command, lambda: client.get("/health"), **options),
    ):
        yield client


def test_on_another_address_every_route_that_spends_needs_the_key(
    upstreams, env, log_file, tmp_path
):
    env(SIFT_API_KEY=KEY, SIFT_ALLOWED_ORIGINS=PAGE["Origin"], PYTHONUNBUFFERED=1)
    wrong = [b"", KEY, f"Basic {KEY}", f"Bearer {KEY[:-1]}", f"Bearer {KEY}x", b"Bearer \xff"]
    with (
        (output := tmp_path / "output").open("w") as log,
        serving_on("127.0.0.2", "--host", "127.0.0.2", stdout=log, stderr=log) as client,
    ):
        for path in METHODS.keys() - {"/health", "/openapi.json"} | {"/health/x", "/search/"}:
            for headers in [{}, *({"Authorization": value} for value in wrong)]:
                reply = client.post(path, json={"query": "x", "api_key": KEY}, headers=headers)
                assert reply.status_code == 401 and KEY[:-1] not in reply.text
                assert reply.headers["WWW-Authenticate"] == 'Bearer realm="sift"'
        assert not upstreams.calls

        with socket.create_connection(("127.0.0.2", client.base_url.port), 30) as unfinished:
            unfinished.sendall(b"POST /search HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n\r\n")
            assert unfinished.recv(99).startswith(b"HTTP/1.1 401")

        container = {"Authorization": f"bearer {KEY}", "Host": "host.docker.internal:8000"}
        for path in ("/search", "/tavily/search"):
            assert client.post(path, json={"query": "x"}, headers=container).json()["results"]
        assert client.get("/openapi.json").json()["paths"]["/search"]["post"]["security"]

        asking = PAGE | {"Access-Control-Request-Method": "POST"}
        assert client.options("/mcp", headers=asking).status_code == 204
        assert client.post("/mcp", headers=asking).status_code == 401
        assert client.post("/mcp", headers=PAGE).headers["Access-Control-Allow-Origin"]
        assert client.post("/mcp", headers=BEARER | {"Origin": "null"}).status_code == 403
    assert "Answered" in output.read_text() and "http://127.0.0.2:" in output.read_text()
    assert KEY[:-1] not in output.read_text() + log_file.read_text()


@pytest.mark.parametrize(("arguments", "status"), [([], 200), (["--key", KEY], 401)])
def test_a_key_that_was_exported_for_a_stack_locks_nothing(env, arguments, status):
    env(SIFT_API_KEY="sift_the-key-of-a-deployed-stack")
    with serving_on("127.0.0.1", *arguments) as client:
        assert client.post("/classify", json={"results": []}).status_code == status
        assert client.post("/classify", json={"results": []}, headers=BEARER).status_code == 200
        described = client.get("/openapi.json").json()["paths"]["/search"]["post"]
        assert ("security" in described) == bool(arguments)


@pytest.mark.parametrize(
    ("arguments", "variable", "words"),
    [
        (["--host", "127.0.0.2"], "", "needs a key"),
        (["--host", "::1"], " ", "needs a key"),
        (["--host", "127.0.0.2"], "hush", "SIFT_API_KEY must be 16"),
        (["--host", "127.0.0.2", "--key", ""], KEY, "--key must be 16"),
        (["--key", "hush hush hush hush"], "", "--key must be 16"),
        (["--key", "hush" * 4 + "é"], "", "--key must be 16"),
        (["--host", "127.0.0.2:80"], KEY, "must be an IP address"),
    ],
)
def test_an_unsafe_start_is_refused(cli, env, arguments, variable, words):
    env(SIFT_API_KEY=variable)
    done = cli("serve", *arguments)
    assert done.code == 2 and words in done.err and "hush" not in done.err


def test_a_connection_that_sends_no_whole_request_is_closed():
    program = "from sift.api import server; server.WAIT_SECONDS = 0.2; import sift.__main__"
    with serving([sys.executable, "-c", program]) as (url, _):
        for sent in (b"", b"POST /search HTTP/1.1\r\nHo"):
            with socket.create_connection(("127.0.0.1", httpx.URL(url).port), 60) as connection:
                connection.sendall(sent)
                assert connection.recv(1) == b""


def test_a_client_that_sends_too_much_hears_why(client):
    with pytest.raises(urllib.error.HTTPError, match="413"):
        urllib.request.urlopen(f"{client.base_url}/classify", b"x" * 12_000_000)
    with socket.create_connection(("127.0.0.1", client.base_url.port), 30) as connection:
        head = b"POST /classify HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 9999999999\r\n\r\n"
        connection.sendall(head)
        assert connection.recv(99).startswith(b"HTTP/1.1 413")
