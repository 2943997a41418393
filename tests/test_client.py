"""`sift.Client` and `sift.AsyncClient`, in this process and against a server."""

import asyncio
import json
import pickle
import subprocess
import sys
import threading
from dataclasses import dataclass, make_dataclass
from datetime import date
from uuid import UUID

import httpx
import pytest
from pydantic import BaseModel

import sift
from tests.fakes import brave
from tests.support import classify, free_port, serving, tiers

PAPER = {"url": "https://arxiv.org/abs/1706.03762", "title": "Eine Vorabfassung \ud800 ü"}


def without_timing(reply):
    return {**reply, "stats": {**reply["stats"], "elapsed_ms": 0}}


def failure(call, *arguments, **options):
    with pytest.raises(sift.SiftError) as raised:
        call(*arguments, **options)
    return raised.value


def test_every_way_in_gives_the_same_replies_and_errors(upstreams, web):
    calls = [
        ("search", "hepa", {"since": date(2026, 1, 2), "exclude_domains": ("a.example",)}),
        ("classify", (PAPER,), {"verbosity": "full"}),
        ("read", "http://nowhere.example/gone", {}),
    ]

    async def awaited(url):
        async with sift.AsyncClient(url) as client:
            with pytest.raises(sift.SiftError, match="max_results"):
                await client.search("hepa", max_results=99)
            return [await getattr(client, name)(first, **rest) for name, first, rest in calls]

    def called(way):
        error = failure(way.search, "hepa", max_results=99)
        assert (error.code, error.status) == ("invalid_request", 422)
        return [getattr(way, name)(first, **rest) for name, first, rest in calls]

    with serving() as (url, _), sift.Client() as local, sift.Client(f"{url}/") as remote:
        ways = [
            *map(called, (sift, local, remote)),
            *(asyncio.run(awaited(u)) for u in (None, url)),
        ]
    expected, *others = [list(map(without_timing, replies)) for replies in ways]
    assert [len(reply["results"]) for reply in expected] == [10, 1, 1]
    assert others == [expected] * 4
    assert {brave.parameters(c)["freshness"][:10] for c in upstreams.calls["brave"]} == {
        "2026-01-02"
    }


def test_two_clients_keep_their_own_settings(llm, env, tmp_path):
    env(BRAVE_API_KEY="a-wrong-key")
    first = sift.Client(brave_api_key=brave.KEY, judge="embedded", data_dir=tmp_path / "first")
    second = sift.Client(engines=["searxng"], safe_browsing_api_key=None, llm_extra={"seed": 7})
    replies = [client.search("hepa") for client in (first, second, first)]
    assert [(r["engine"], r["safety_check"], r["stats"]["llm_calls"] > 0) for r in replies] == [
        ("brave", "ok", False),
        ("searxng", "disabled", True),
        ("brave", "ok", False),
    ]
    assert llm.calls["llm"][0].json["seed"] == 7
    assert failure(sift.search, "hepa").status == 503


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"engine": "tavily"}, "Did you mean engines?"),
        ({"engines": "bing"}, "SIFT_ENGINES"),
        ({"api_key": "secret"}, "needs a url"),
        ({"url": "http://127.0.0.1:1", "engines": "tavily"}, "engines is the server's"),
        ({"url": "127.0.0.1:8000"}, "url must be"),
        ({"url": ""}, "url must be"),
        ({"url": "http://127.0.0.1:1", "api_key": "secret\nkey"}, "api_key holds"),
        ({"timeout": 0}, "timeout must be"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    error = failure(sift.Client, **arguments)
    assert message in str(error)
    assert "secret" not in str(error)


def test_a_closed_client_says_so():
    with sift.Client() as client:
        assert tiers(client.classify([PAPER])) == ["peer_reviewed"]
    client.close()
    assert failure(client.classify, [PAPER]).code == "closed"


@pytest.mark.parametrize(
    ("fault", "code", "status", "retry_after"),
    [
        ("hung", "timeout", 504, None),
        ("drip", "timeout", 504, None),
        ("refused", "unreachable", 502, None),
        ("rubbish", "invalid_reply", 502, None),
        ((200, {"results": []}), "invalid_reply", 502, None),
        ((403, {"message": "Forbidden"}), "invalid_reply", 403, None),
        (
            (429, {"error": {"code": "quota_spent", "message": "Spent."}}, {"retry-after": "60"}),
            "quota_spent",
            429,
            60,
        ),
    ],
)
def test_a_servers_failure_is_a_sift_error_and_is_not_repeated(
    upstreams, env, fault, code, status, retry_after
):
    env(SIFT_API_KEY=" sift_secret\n")
    upstreams.faults["mirror"] = fault
    seconds = 0.3 if code == "timeout" else 30
    with sift.Client(f"{upstreams.url}/stage", timeout=seconds) as client:
        error = failure(client.search, "hepa")
    assert (error.code, error.status, error.retry_after) == (code, status, retry_after)
    assert "secret" not in str(error)
    (call,) = upstreams.calls["mirror"]
    assert (call.target, call.json) == ("/stage/search", {"query": "hepa"})
    assert call.headers["authorization"] == "Bearer sift_secret"


def test_a_timeout_ends_a_local_call(upstreams):
    upstreams.faults["brave"] = "hung"
    with sift.Client(timeout=0.2, deadline_seconds=3000) as client:
        assert failure(client.search, "hepa").status == 504


def test_what_json_cannot_hold_is_refused_before_it_is_sent():
    with sift.Client(f"http://127.0.0.1:{free_port()}") as client:
        (circle := []).append(circle)
        assert failure(client.classify, circle).code == "invalid_request"


def test_in_this_process_an_unused_field_may_hold_anything():
    (circle := []).append(circle)
    for extra in (circle, BaseModel, make_dataclass("Row", ["url"])):
        item = PAPER | {"extra": extra}
        assert tiers(sift.classify([item])) == ["peer_reviewed"]
        with sift.Client(f"http://127.0.0.1:{free_port()}") as client:
            assert failure(client.classify, [item]).code == "invalid_request"


def test_a_librarys_own_objects_are_results_here_and_on_a_server():
    class Document(BaseModel):
        id: UUID
        metadata: dict

    @dataclass
    class Hit:
        url: httpx.URL

    def results():
        yield Document(id=UUID(int=7), metadata={"source": PAPER["url"]})
        yield Hit(httpx.URL(PAPER["url"]))
        yield object()

    with serving() as (url, _), sift.Client() as local, sift.Client(url) as remote:
        for way in (sift, local, remote):
            found = [(r.get("id"), r["url"]) for r in way.classify(results())["results"]]
            assert found == [(str(UUID(int=7)), PAPER["url"]), (None, PAPER["url"]), (None, "")]


def test_the_remote_client_loads_nothing_of_the_server(upstreams):
    upstreams.faults["mirror"] = (200, classify([]))
    program = (
        f"import json, sift, sys; sift.Client({upstreams.url!r}).search('hepa');"
        "print(json.dumps(list(sys.modules)))"
    )
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", program]))
    assert not {"boto3", "botocore", "aws_lambda_powertools", "sift.wiring"} & set(loaded)


def test_the_loop_runs_while_many_searches_wait(upstreams):
    """The engine answers only once the loop has seen all twelve searches arrive."""
    released = threading.Event()
    upstreams.faults["searxng"] = lambda call: None if released.wait(5) else "500"

    async def main():
        async with sift.AsyncClient(engines="searxng") as client:
            searches = asyncio.gather(*(client.search(f"query {n}") for n in range(12)))
            while len(upstreams.calls["searxng"]) < 12 and not searches.done():
                await asyncio.sleep(0.01)
            released.set()
            return await searches

    assert [len(reply["results"]) for reply in asyncio.run(main())] == [10] * 12


def test_a_cancelled_search_calls_no_judge(llm):
    released, before = threading.Event(), set(threading.enumerate())
    llm.faults["brave"] = lambda call: released.wait(5) and None

    async def main():
        async with sift.AsyncClient() as client:
            search = asyncio.create_task(client.search("hepa"))
            while not llm.calls["brave"]:
                await asyncio.sleep(0.01)
            search.cancel()
            await asyncio.wait([search])
            released.set()

    asyncio.run(main())
    for thread in set(threading.enumerate()) - before:
        if thread.name.startswith("sift"):
            thread.join()
    assert not llm.calls["llm"]


def test_the_functions_can_still_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(sift.classify)) is sift.classify
