"""`sift serve` with more callers than it can serve, each of which honours Retry-After."""

import itertools
import os
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import httpx

from bench.common import percentile, show
from bench.latency import BRAVE, JUDGE, SAFETY
from tests.fakes.brave import pages
from tests.fakes.server import KEYS, Upstreams
from tests.support import serving

SECONDS = 15
RESULTS = 20


class Sample(NamedTuple):
    status: int
    seconds: float
    verdicts: int


def keep_searching(client, fresh, until):
    replies = []
    while (started := time.monotonic()) < until:
        reply = client.post("/search", json={"query": str(fresh()), "max_results": RESULTS})
        verdicts = reply.json()["stats"]["llm_ok"] if reply.is_success else 0
        replies.append(Sample(reply.status_code, time.monotonic() - started, verdicts))
        time.sleep(float(reply.headers.get("Retry-After", 0)))
    return replies


def keep_checking_health(client, until):
    seconds = []
    while time.monotonic() < until:
        seconds.append(client.get("/health").raise_for_status().elapsed.total_seconds())
        time.sleep(0.2)
    return seconds


def measure(url, callers, fresh):
    tls = httpx.create_ssl_context()  # loading the certificates for each client would take seconds
    clients = [httpx.Client(base_url=url, timeout=60, verify=tls) for _ in range(callers + 1)]
    started = time.monotonic()
    until = started + SECONDS
    with ThreadPoolExecutor(len(clients)) as pool:
        health = pool.submit(keep_checking_health, clients[0], until)
        each = pool.map(lambda client: keep_searching(client, fresh, until), clients[1:])
        replies = list(itertools.chain.from_iterable(each))
    for client in clients:
        client.close()
    return replies, health.result(), time.monotonic() - started


def report(callers, replies, health, seconds):
    served = [reply for reply in replies if reply.status == 200]
    refused = [reply.seconds for reply in replies if reply.status == 503]
    unknown = 1 - sum(reply.verdicts for reply in served) / (RESULTS * len(served))
    whole = sum(reply.verdicts == RESULTS for reply in served)
    waits = [reply.seconds for reply in served]
    show(f"{callers} callers: wholly judged searches", whole / seconds, "a second")
    show("  verdicts unknown", 100 * unknown, "%", 1)
    show("  answer, median", percentile(waits, 0.5), "s")
    show("  answer, p95", percentile(waits, 0.95), "s", round(2 * (BRAVE + JUDGE), 1))
    show("  refused", len(refused), at_most=0 if callers <= 16 else None)
    if refused:
        show("  refusal, median", percentile(refused, 0.5), "s", 0.1)
    show("  other errors", len(replies) - len(served) - len(refused), at_most=0)
    show("  /health, p95", percentile(health, 0.95), "s")


def run(folder):
    fresh = itertools.count(1).__next__
    with Upstreams(record=False) as upstreams:
        upstreams.delays = {"brave": BRAVE, "safety": SAFETY, "llm": JUDGE}
        upstreams.brave.results = lambda query: pages(
            *["ugc"] * RESULTS, start=RESULTS * int(query)
        )
        os.environ.update(upstreams.variables() | KEYS, SIFT_LLM_PROVIDER="openai")
        with serving() as (url, _):
            for callers in (16, 100):
                report(callers, *measure(url, callers, fresh))
