"""A thorough search at its longest, against the waits that it cannot avoid."""

import itertools
import os
from statistics import median

import httpx

from bench.common import show
from bench.latency import BRAVE, JUDGE, OF_WAITS, timed
from bench.reading import PAGE_DELAYS, ROBOTS, SAFETY, sample_page
from tests.fakes.brave import result
from tests.fakes.server import KEYS, Upstreams
from tests.fakes.web import Web
from tests.support import serving, statuses


def run(folder):
    fresh, html = itertools.count(1).__next__, sample_page()
    with Upstreams(record=False) as upstreams, Web() as web:

        def results(query):
            """Five are in doubt and none is dependable, so sift reads and then searches again."""
            tiers = ["unknown"] * 5 + ["ugc"] * 25
            urls = [f"http://{tier}.s{query}-{n}.example/" for n, tier in enumerate(tiers)]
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
                reply = client.post("/search", json={"query": fresh(), "thorough": True}).json()
                assert statuses(reply)[:5] == ["read"] * 5 and reply["stats"]["llm_ok"] == 35

            search()
            seconds = timed(search, 5)
    # Each step needs the one before: search, judge, read, judge, search again, judge.
    floor = 2 * BRAVE + 3 * JUDGE + ROBOTS + max(PAGE_DELAYS)
    show("five pages read and a second search, median", median(seconds) / floor, OF_WAITS, 1.10)
