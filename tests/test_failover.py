"""Every engine against every fault, alone and with another behind it; and pacing."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sift.api.handler import lambda_handler
from tests.fakes.brave import error
from tests.fakes.server import FAULTS, STALLS
from tests.support import read_lines, search, send
from tests.test_engines import TITLES


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("name", TITLES)
def test_one_engine_fails_clearly_and_recovers(upstreams, env, name, fault):
    env(SIFT_ENGINES=name, SIFT_DEADLINE_SECONDS=1.5 if fault in STALLS else 10)
    upstreams.faults[name] = fault
    status, body = send("POST", "/search", {"query": "x"})
    assert status == (504 if fault in STALLS else 429 if fault == "429" else 502)
    assert TITLES[name] in body["error"]["message"]
    upstreams.faults.clear()
    assert len(search()["results"]) == 10


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(
    ("first", "second"), [("brave", "tavily"), ("tavily", "searxng"), ("searxng", "brave")]
)
def test_the_next_engine_answers_with_time_left_for_judging(llm, env, first, second, fault):
    env(SIFT_ENGINES=f"{first}, {second}", SIFT_DEADLINE_SECONDS=3)
    llm.faults[first] = fault
    body = search(max_results=1)
    assert (body["engine"], body["stats"]["llm_ok"], body["safety_check"]) == (second, 6, "ok")
    hint = body["summary_hints"][-1]
    assert hint.startswith(TITLES[first]) and hint.endswith(f"are from {TITLES[second]}.")


def test_no_results_is_an_answer(upstreams, env):
    env(SIFT_ENGINES="brave,tavily")
    upstreams.brave.results = []
    assert search()["engine"] == "brave" and "tavily" not in upstreams.calls


def test_an_engine_with_no_key_is_stood_in_for_and_logged(upstreams, env, log_file, logs):
    env(SIFT_ENGINES="brave,tavily", BRAVE_API_KEY="")
    assert search()["summary_hints"][-1].startswith("Brave is not set up")
    assert read_lines(log_file)[-1]["failed_engines"] == ["brave"]
    assert "BRAVE_API_KEY" in str(logs())


def test_an_engine_that_keeps_failing_rests_and_is_then_tried_again(upstreams, env, later):
    env(SIFT_ENGINES="brave,tavily")
    upstreams.faults["brave"] = error(402, "USAGE_LIMIT_EXCEEDED")
    hints = [search()["summary_hints"][-1] for _ in range(5)]
    assert len(upstreams.calls["brave"]) == 3 and "passed over" in hints[-1]
    later(61)
    search(), search()
    assert len(upstreams.calls["brave"]) == 4
    later(61)
    upstreams.faults.clear()
    assert search()["engine"] == "brave"
    upstreams.faults["brave"] = "rubbish"
    assert "passed over" not in str([search(), search()])


def test_a_resting_engine_is_the_last_resort(upstreams, env):
    env(SIFT_ENGINES="brave,tavily")
    upstreams.faults["brave"] = "rubbish"
    search(), search(), search()
    upstreams.faults = {"tavily": "rubbish"}
    assert search()["engine"] == "brave"


def test_when_all_fail_each_is_named(upstreams, env):
    env(SIFT_ENGINES="brave,tavily")
    upstreams.faults.update(brave="rubbish", tavily=(432, {}))
    status, body = send("POST", "/search", {"query": "x"})
    assert status == 502 and all(word in body["error"]["message"] for word in ("Brave", "Tavily"))


def test_a_429_says_when_the_first_engine_will_be_back(upstreams, env):
    env(SIFT_ENGINES="brave,tavily")
    upstreams.faults.update(brave=error(402, "ANY"), tavily=(429, {}, {"retry-after": "40"}))
    event = {"httpMethod": "POST", "path": "/search", "body": json.dumps({"query": "x"})}
    response = lambda_handler(event, None)
    assert (response["statusCode"], response["headers"]["Retry-After"]) == (429, "40")


def test_parallel_searches_take_turns_when_the_engine_allows_one_a_second(upstreams):
    lock, last = threading.Lock(), [0.0]
    limits = {"x-ratelimit-limit": "1, 2000", "x-ratelimit-reset": "1, 9999"}

    def one_a_second(call):
        with lock:
            if time.monotonic() < last[0] + 1:
                return *error(429, "RATE_LIMITED"), limits
            last[0] = time.monotonic()
        return None

    upstreams.faults["brave"] = one_a_second
    with ThreadPoolExecutor(5) as pool:
        assert [len(body["results"]) for body in pool.map(search, "abcde")] == [10] * 5


def test_a_slow_engine_still_answers_when_the_next_one_fails(upstreams, env):
    env(SIFT_ENGINES="brave,tavily", SIFT_DEADLINE_SECONDS=3)
    backup_asked = threading.Event()
    upstreams.faults["brave"] = lambda call: backup_asked.wait(5) and None
    upstreams.faults["tavily"] = lambda call: backup_asked.set() or (432, {})
    assert search()["engine"] == "brave" and backup_asked.is_set()
