"""`sift mcp` pays for nothing that nobody waits for."""

import contextlib
import json
import subprocess
import sys
import threading
import time
from subprocess import PIPE

import pytest

from sift.models.requests import SearchRequest
from sift.pipeline.timetable import Call
from sift.wiring import current_pipeline
from tests.fakes.brave import pages, parameters
from tests.support import SIFT, search

AT_ONCE = 8
WITHOUT_POLL = "import select, sift.cli.main as m; del select.poll; m.main()"


def searching(request_id):
    params = {"name": "search_vectorized", "arguments": {"query": str(request_id)}}
    return {"id": request_id, "method": "tools/call", "params": params}


def cancelling(request_id):
    return {"method": "notifications/cancelled", "params": {"requestId": request_id}}


class Client:
    def __init__(self, process):
        self.process = process

    def send(self, *messages):
        lines = (json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
        self.process.stdin.write("".join(lines))
        self.process.stdin.flush()

    def read(self):
        return json.loads(self.process.stdout.readline())

    def send_and_await(self, *messages):
        """Messages are read in order, so the answer to a ping shows that these have been."""
        self.send(*messages, {"id": "ping", "method": "ping"})
        assert self.read()["id"] == "ping"

    def finish(self):
        """Closes the input, and gives the ids of the replies that are still unread."""
        self.process.stdin.close()
        lines = [] if self.process.stdout.closed else list(self.process.stdout)
        assert self.process.wait(30) == 0
        errors = self.process.stderr.read()
        assert not any(word in errors for word in ("Traceback", "Broken", "judge calls")), errors
        return [json.loads(line)["id"] for line in lines]


@contextlib.contextmanager
def connected(command=SIFT):
    with subprocess.Popen([*command, "mcp"], stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True) as it:
        try:
            yield Client(it)
        finally:
            it.kill()


class Gate:
    """A fault that holds each call until it is opened."""

    def __init__(self, reply=None):
        self.reply, self.arrived, self.opened = reply, threading.Semaphore(0), threading.Event()

    def __call__(self, call):
        self.arrived.release()
        self.opened.wait(30)
        return self.reply

    def await_calls(self, count):
        assert all(self.arrived.acquire(timeout=30) for _ in range(count))


@pytest.fixture(autouse=True)
def unhurried(env):
    env(SIFT_DEADLINE_SECONDS=60, SIFT_LLM_TIMEOUT_SECONDS=60)


def test_cancelled_calls_stop_or_never_start_and_the_others_are_answered(llm):
    llm.brave.results = lambda query: pages("ugc", start=int(query))
    gate = llm.faults["brave"] = Gate()
    with connected() as client:
        client.send(*map(searching, range(AT_ONCE + 3)))
        gate.await_calls(AT_ONCE)
        harmless = [cancelling(wrong) for wrong in ("1", True, [1], None, 99)]
        client.send_and_await(*map(cancelling, [0, *range(2, 10)]), *harmless)
        gate.opened.set()
        assert sorted(client.finish()) == [1, 10]
    assert {int(parameters(call)["q"]) for call in llm.calls["brave"]} == {*range(AT_ONCE), 10}
    assert len(llm.calls["llm"]) == len(llm.calls["safety"]) == 2


@pytest.mark.parametrize(("provider", "service"), [("openai", "llm"), ("bedrock", "bedrock")])
def test_cancelling_stops_the_judge_and_its_retries(upstreams, env, provider, service):
    env(SIFT_LLM_PROVIDER=provider, SIFT_LLM_CONCURRENCY=2)
    gate = upstreams.faults[service] = Gate("500")
    with connected() as client:
        client.send(*map(searching, range(AT_ONCE)))
        gate.await_calls(2 * AT_ONCE)
        client.send_and_await(*map(cancelling, range(AT_ONCE)))
        gate.opened.set()
        time.sleep(0.3)  # a retry would be sent by now
        assert client.finish() == []
    assert len(upstreams.calls[service]) == 2 * AT_ONCE


def test_cancelled_searches_do_not_trip_the_breaker(llm, env):
    def cancel_meanwhile(call):
        cancel.set()
        return "500"

    env(SIFT_LLM_CONCURRENCY=1)
    llm.faults["llm"] = cancel_meanwhile
    for _ in range(3):
        cancel = threading.Event()
        current_pipeline().run(SearchRequest.parse({"query": "x"}), Call(cancel=cancel))
    llm.faults["llm"] = "rubbish"
    assert search()["stats"]["llm_calls"] == 15


def test_nothing_more_is_paid_for_once_the_reader_has_gone(llm):
    gate = llm.faults["brave"] = Gate()
    with connected() as client:
        client.send(*map(searching, range(AT_ONCE + 3)))
        gate.await_calls(AT_ONCE)
        client.process.stdout.close()
        time.sleep(0.3)  # nothing can tell us that sift has noticed
        gate.opened.set()
        client.finish()
    assert (len(llm.calls["brave"]), len(llm.calls["llm"])) == (AT_ONCE, 0)


def test_without_poll_a_failed_write_ends_the_session_quietly(llm):
    with connected([sys.executable, "-c", WITHOUT_POLL]) as client:
        client.process.stdout.close()
        client.send({"id": 0, "method": "ping"}, searching(1))
        client.finish()
    assert not llm.calls["brave"]


def test_a_script_that_closes_only_the_input_gets_every_reply(upstreams):
    with connected() as client:
        client.send(*map(searching, range(AT_ONCE + 3)))
        assert sorted(client.finish()) == list(range(AT_ONCE + 3))
