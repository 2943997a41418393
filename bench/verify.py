"""Twenty claims on ten pages, against the time that the slowest page alone would take."""

import itertools
import os
from statistics import median

import httpx

from bench.common import show
from bench.latency import timed
from bench.reading import sample_page
from tests.fakes.web import Web
from tests.support import ROOT, read_lines, serving

PAGE_DELAYS = [0.1 * n for n in range(1, 11)]


def run(folder):
    fresh, html = itertools.count(1).__next__, sample_page()
    texts = [row["description"] for row in read_lines(ROOT / "datasets" / "hard_cases.jsonl")[:20]]
    with Web() as web:
        os.environ.update(SIFT_PAGES_PROXY=web.url)
        with serving() as (url, _), httpx.Client(base_url=url, timeout=30) as client:

            def verify():
                urls = [f"http://site{fresh()}.example/" for _ in PAGE_DELAYS]
                web.pages.update(dict.fromkeys(urls, html))
                web.delays.update(zip(urls, PAGE_DELAYS, strict=True))
                claims = [{"claim": text, "urls": [urls[n % 10]]} for n, text in enumerate(texts)]
                reply = client.post("/verify", json={"claims": claims}).json()
                assert {claim["finding"] for claim in reply["claims"]} == {"passage_found"}

            verify()
            seconds = timed(verify, 7)
    show(
        "20 claims on ten pages, median",
        median(seconds) / max(PAGE_DELAYS),
        "times the slowest",
        1.1,
    )
