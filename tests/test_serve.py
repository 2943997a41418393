import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.fakes.brave import result
from tests.support import read_lines, serving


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
        cheap = [client.get("/health"), client.get("/openapi.json"), rpc("ping"), rpc("tools/list")]
        assert {reply.status_code for reply in cheap} == {200}
        go_on.set()
        assert {reply.status_code for reply in admitted} == {200}
        # Every place comes back, after an error too, before its caller can ask again.
        assert {client.post("/search", json={}).status_code for _ in range(places + 1)} == {422}
        assert {reply.status_code for reply in pool.map(search, range(3 * places))} == {200}
