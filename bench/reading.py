"""A search that reads five pages, against the time that its upstreams alone would take."""

import contextlib
import itertools
import os
from statistics import median

import httpx

from bench.common import percentile, show
from bench.latency import BRAVE, JUDGE, OF_WAITS, SAFETY, SEARCHES, timed
from tests.fakes.brave import result
from tests.fakes.server import KEYS, Upstreams
from tests.fakes.web import Web
from tests.support import ROOT, read_lines, serving, statuses

ROBOTS = 0.2
PAGE_DELAYS = (0.3, 0.4, 0.5, 0.6, 0.7)


def sample_page():
    """About 130 KB, with 2,000 words of text among menus and cards."""
    texts = [row["description"] for row in read_lines(ROOT / "datasets" / "hard_cases.jsonl")]
    menu = "".join(
        f'<li class="item"><a href="/topics/{n}">Topic {n}</a></li>' for n in range(1000)
    )
    article = "".join(f"<p>{text}</p>" for text in texts[:90])
    return f"<title>A</title><nav>{menu}</nav><article>{article}</article><footer>{menu}</footer>"


@contextlib.contextmanager
def searching(tiers):
    """A function that searches, and finds results in these tiers. The first five have pages."""
    fresh, html = itertools.count(1).__next__, sample_page()
    with Upstreams(record=False) as upstreams, Web() as web:

        def results(query):
            """New hosts each time, so that no robots.txt, safety answer or verdict is cached."""
            urls = [
                f"http://{tier}.s{query.split()[0]}-{n}.example/" for n, tier in enumerate(tiers)
            ]
            for url, delay in zip(urls, PAGE_DELAYS, strict=False):
                web.pages[url] = html
                web.delays.update({url: delay, f"{url}robots.txt": ROBOTS})
            return [result(url) for url in urls]

        def search(llm_calls, **fields):
            reply = client.post("/search", json={"query": f"{fresh()} insurance", **fields}).json()
            assert statuses(reply)[:5] == ["read"] * 5 and reply["stats"]["llm_ok"] == llm_calls

        upstreams.delays = {"brave": BRAVE, "safety": SAFETY, "llm": JUDGE}
        upstreams.brave.results = results
        os.environ.update(upstreams.variables() | KEYS, SIFT_LLM_PROVIDER="openai")
        os.environ.update(SIFT_PAGES_PROXY=web.url)
        with serving() as (url, _), httpx.Client(base_url=url, timeout=30) as client:
            yield search


def run(folder):
    with searching(["ugc"] * 15) as search:
        search(15, read=5)
        seconds = timed(lambda: search(15, read=5), SEARCHES)
    floor = BRAVE + SAFETY + ROBOTS + max(PAGE_DELAYS) + JUDGE
    show("five pages read, median", median(seconds) / floor, OF_WAITS, 1.10)
    show("five pages read, p95", percentile(seconds, 0.95) / floor, OF_WAITS)
