import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import boto3
import pytest

from infra.config import Config
from sift.api.handler import lambda_handler
from sift.engines import shared
from sift.errors import SiftError
from sift.models.requests import SearchRequest
from sift.pipeline.timetable import Call
from sift.wiring import current_pipeline
from tests.fakes.aws import reset_moto
from tests.fakes.brave import pages
from tests.support import classify, read_lines, search, send, write_lines

DAY = 86400


@pytest.fixture
def table(upstreams, env):
    reset_moto()
    client = boto3.client("dynamodb")
    client.create_table(
        TableName="sift",
        KeySchema=[
            {"AttributeName": n, "KeyType": k} for n, k in (("pk", "HASH"), ("sk", "RANGE"))
        ],
        AttributeDefinitions=[{"AttributeName": n, "AttributeType": "S"} for n in ("pk", "sk")],
        BillingMode="PAY_PER_REQUEST",
    )
    env(SIFT_TABLE="sift")
    return client


@pytest.fixture(params=["sqlite", "dynamodb"])
def store(request, later):
    later(DAY - time.time() % DAY + DAY / 2)  # noon, so that no test meets midnight
    if request.param == "dynamodb":
        request.getfixturevalue("table")


def status(query="anything"):
    return send("POST", "/search", {"query": query})[0]


def metric(capsys, *names):
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines() if "_aws" in line]
    return [sum(sum(line.get(name, [])) for line in lines) for name in names]


def test_searches_stop_at_the_cap_until_midnight(store, upstreams, env, later, capsys):
    env(SIFT_DAILY_SEARCHES=2)
    assert [status(), status()] == [200, 200]
    reply = lambda_handler({"httpMethod": "POST", "path": "/search", "body": '{"query":"x"}'}, None)
    assert (reply["statusCode"], json.loads(reply["body"])["error"]["code"]) == (
        429,
        "budget_spent",
    )
    assert DAY / 4 < int(reply["headers"]["Retry-After"]) <= DAY / 2
    assert len(upstreams.calls["brave"]) == 2
    assert metric(capsys, "BudgetSpent", "FailedRequests") == [1, 0]
    classify(["https://example.com/"])
    env(SIFT_DAILY_SEARCHES=3)  # a refused search was not counted
    assert [status(), status()] == [200, 429]
    later(DAY / 2)
    assert status() == 200


def test_no_cap_and_a_cap_of_zero_write_nothing(upstreams, env, tmp_path):
    assert status() == 200
    env(SIFT_DAILY_SEARCHES=0)
    assert status() == 429 and not (tmp_path / "data" / "cache.db").exists()


def test_the_cap_holds_across_processes(upstreams, env):
    env(SIFT_DAILY_SEARCHES=13, SIFT_DEADLINE_SECONDS=60)
    script = """
import sift
print(flush=True)
input()
for _ in range(8):
    try:
        print(sift.search("x") and "ok")
    except sift.SiftError as error:
        print(error.code)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    children = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(3)]
    for child in children:
        child.stdout.readline()
    with ThreadPoolExecutor() as pool:
        said = "".join(pool.map(lambda child: child.communicate("\n")[0], children)).split()
    assert sorted(said) == ["budget_spent"] * 11 + ["ok"] * 13
    assert len(upstreams.calls["brave"]) == 13


def test_llm_calls_get_what_is_left(store, llm, env, capsys):
    env(SIFT_DAILY_LLM_CALLS=3)
    llm.brave.results = pages("ugc", "ugc")
    assert [search()["stats"]["llm_calls"] for _ in range(2)] == [2, 0]
    llm.brave.results = pages("ugc", "ugc", "ugc", start=2)
    for calls in (1, 0):
        body = search()
        assert (body["stats"]["llm_calls"], body["stats"]["embedded_verdicts"]) == (calls, 2)
        (hint,) = (hint for hint in body["summary_hints"] if "LLM" in hint)
        assert "is spent" in hint and "2 of 3" in hint
    assert len(llm.calls["llm"]) == 3
    assert metric(capsys, "BudgetSpent", "JudgeFailures") == [2, 0]


@pytest.mark.parametrize("fault", ["500", "error", "rubbish"])
def test_a_counter_out_of_reach_spends_nothing(table, llm, env, fault):
    env(SIFT_DAILY_SEARCHES=9, SIFT_DAILY_LLM_CALLS=9)
    classify([])  # reads the overrides, without which nothing is judged
    llm.faults["dynamodb"] = fault
    code, body = send("POST", "/search", {"query": "x"})
    assert (code, body["error"]["code"]) == (503, "budget_unavailable")
    assert "could not be checked" in str(classify(pages("ugc"))["summary_hints"])
    assert not llm.calls.keys() & {"brave", "llm"}


def test_a_stack_keeps_a_cap_of_zero():
    variables = Config(daily_searches=0).variables()
    assert (variables["SIFT_DAILY_SEARCHES"], variables["SIFT_DAILY_LLM_CALLS"]) == ("0", "")


def test_a_counter_expires(table, env):
    env(SIFT_DAILY_SEARCHES=1)
    search()
    (item,) = table.scan(TableName="sift")["Items"]
    assert (
        item["pk"]["S"] == "counter#searches" and int(item["expires_at"]["N"]) > time.time() + DAY
    )


@pytest.mark.parametrize(("ending", "calls"), [("answers", 1), ("cancelled", 2), ("fails", 1)])
def test_searches_in_flight_share_a_call(upstreams, env, log_file, monkeypatch, ending, calls):
    env(SIFT_DAILY_SEARCHES=calls)
    asked, release, cancel = threading.Event(), threading.Event(), threading.Event()
    following, follow = threading.Semaphore(0), shared.Shared._follow
    monkeypatch.setattr(shared.Shared, "_follow", lambda *a: following.release() or follow(*a))

    def hold(call):
        asked.set()
        release.wait(10)
        return (422, {}) if ending == "fails" else None

    def run(call, **fields):
        try:
            return bool(pipeline.run(SearchRequest(query="x", **fields), call))
        except SiftError:
            return False

    upstreams.faults["brave"], pipeline = hold, current_pipeline()
    with ThreadPoolExecutor() as pool:
        pool.submit(run, Call("first", cancel=cancel))
        assert asked.wait(10)
        other = pool.submit(run, Call("other"), safety="strict")
        assert following.acquire(timeout=10)
        assert not run(Call("hasty", seconds_allowed=0.1))
        if ending == "cancelled":
            cancel.set()
        release.set()
        assert other.result() == (ending != "fails")
    assert len(upstreams.calls["brave"]) == calls
    if ending != "fails":
        (record,) = (r for r in read_lines(log_file) if r.get("policy") == "strict")
        assert (record["caller"], record["reused"]) == ("other", ending == "answers")


def test_replies_are_kept_for_a_while_and_only_so_many(upstreams, env, later, monkeypatch):
    def calls(*arguments, **fields):
        search(*arguments, **fields)
        return len(upstreams.calls["brave"])

    monkeypatch.setattr(shared, "MOST_KEPT", 2)
    env(SIFT_SEARCH_CACHE_SECONDS=60)
    assert [calls(), calls(verbosity="full"), calls(country="DE"), calls()] == [1, 1, 2, 2]
    assert [calls(max_results=2), calls(), calls(country="DE")] == [3, 3, 4]
    later(61)
    assert calls() == 5


def test_the_report_prices_each_engine_call(upstreams, env, cli, log_file):
    env(SIFT_ENGINES="tavily", SIFT_SEARCH_CACHE_SECONDS=60, SIFT_PRICES="Tavily = 100")
    search(caller="ann")
    search(caller="bot")
    records = read_lines(log_file)
    old = {
        k: v for k, v in records[-1].items() if k not in ("engine", "reused", "engine_calls")
    } | {"id": "old"}
    write_lines(log_file, [*records, old])
    rows = cli("report", "--query", "cost", "--json").json["cost"]
    found = [(row["caller"], row["searches"], row["dollars"]) for row in rows]
    assert found == [("ann", 1, 0.1), ("bot", 2, 0.005)]


@pytest.mark.parametrize(
    "setting",
    ["DAILY_SEARCHES -1", "DAILY_LLM_CALLS x", "PRICES bing=1", "PRICES brave", "PRICES input=nan"],
)
def test_a_bad_setting_is_named(env, cli, setting):
    name, value = setting.split()
    env(**{f"SIFT_{name}": value})
    done = cli("report")
    assert done.code and f"SIFT_{name}" in done.err
