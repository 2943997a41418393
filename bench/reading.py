"""A search that reads five pages, against the time that its upstreams alone would take."""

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


def run(folder):
    fresh, html = itertools.count(1).__next__, sample_page()
    with Upstreams(record=False) as upstreams, Web() as web:

        def results(query):
            """New hosts each time, so that no robots.txt, safety answer or verdict is cached."""
            urls = [f"http://site{query.split()[0]}-{n}.example/" for n in range(15)]
            for url, delay in zip(urls, PAGE_DELAYS, strict=False):
                web.pages[url] = html
                web.delays.update({url: delay, f"{url}robots.txt": ROBOTS})
            return [result(url) for url in urls]

        upstreams.delays = {"brave": BRAVE, "safety": SAFETY, "llm": JUDGE}
        upstreams.brave.results = results
        os.environ.update(upstreams.variables() | KEYS, SIFT_LLM_PROVIDER="openai")
        os.environ.update(SIFT_PAGES_PROXY=web.url)
        with serving() as (url, _), httpx.Client(base_url=url, timeout=30) as client:

            def search():
                fields = {"query": f"{fresh()} home insurance", "read": 5}
                reply = client.post("/search", json=fields).json()
                assert statuses(reply)[:5] == ["read"] * 5 and reply["stats"]["llm_ok"] == 15

            search()
            seconds = timed(search, SEARCHES)
    floor = BRAVE + SAFETY + ROBOTS + max(PAGE_DELAYS) + JUDGE
    show("five pages read, median", median(seconds) / floor, OF_WAITS, 1.10)
    show("five pages read, p95", percentile(seconds, 0.95) / floor, OF_WAITS)
