"""An audit against its fetching alone, and its time and memory up to the limit on links."""

import itertools
import multiprocessing
import os
import resource
import subprocess
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from statistics import median

import httpx

import sift
from bench.common import show
from bench.latency import timed
from bench.reading import sample_page
from sift.pipeline.schedules import PAGES_AT_ONCE
from tests.fakes.web import Web
from tests.support import ROOT, SIFT, read_lines, statuses

PAGE = "<title>Radon</title><article>" + "<p>Radon is a gas that seeps into homes.</p>" * 400
CLAIM = "Radon seeps into 3 homes in 10."
PAGE_DELAYS = [0.5 + 0.02 * n for n in range(50)]


def cpu_seconds(folder, links, *options):
    """Each run has a data folder of its own, so that none gains from another's."""
    urls = [f"http://site{n % 500}.example/notes/{n}" for n in range(links)]
    (report := folder / "report.md").write_text("\n\n".join(f"{CLAIM} [1]({url})" for url in urls))
    variables = os.environ | {"SIFT_DATA_DIR": str(folder / f"{links}{options}")}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with Web() as web:
        web.pages = dict.fromkeys(urls, PAGE)
        command = [*SIFT, "audit", report, *options]
        printed = subprocess.check_output(command, env=variables | {"SIFT_PAGES_PROXY": web.url})
    assert f"{links:,} {'links' if options else 'found'}".encode() in printed
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def against_fetching(folder):
    """The plain requests are made as many at once as the audit's."""
    texts = [row["description"] for row in read_lines(ROOT / "datasets" / "hard_cases.jsonl")[:50]]
    fresh, report, html = itertools.count().__next__, folder / "cited.md", sample_page()
    # The audit has a process of its own, so that the stand-in sites do not wait for its work.
    apart = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with Web() as web, httpx.Client(proxy=web.url) as client, apart:
        os.environ.update(SIFT_PAGES_PROXY=web.url)

        def new_pages():
            urls = [f"http://site{fresh()}.example/" for _ in PAGE_DELAYS]
            web.pages.update(dict.fromkeys(urls, html))
            web.delays.update(zip(urls, PAGE_DELAYS, strict=True))
            return urls

        def fetch():
            with ThreadPoolExecutor(PAGES_AT_ONCE) as pool:
                list(
                    pool.map(
                        lambda url: (client.get(f"{url}robots.txt"), client.get(url)), new_pages()
                    )
                )

        def audit(texts=texts):
            cited = zip(texts * 2, new_pages() * 2, strict=True)
            report.write_text("\n\n".join(f"{text} [1]({url})" for text, url in cited))
            reply = apart.submit(sift.audit, report).result()
            assert len(reply["claims"]) >= 100 * any(texts) and statuses(reply) == ["read"] * 50

        audit()
        whole, links, plain = (
            median(timed(f, 3)) for f in (audit, lambda: audit([""] * 50), fetch)
        )
    show("100 citations on 50 pages", whole / links, "times an audit of the bare links", 1.15)
    show("100 citations on 50 pages", whole / plain, "times plain requests for the pages", 1.15)


def run(folder):
    against_fetching(folder)
    for label, options in (("not read", ["--no-read"]), ("read", [])):
        quarter, whole = (cpu_seconds(folder, links, *options) for links in (2_500, 10_000))
        show(f"10,000 links, {label}: CPU", whole, "s")
        show(f"10,000 links, {label}: against 2,500", whole / quarter, "times", 5)

    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    show("10,000 links: peak memory", peak, "MB", 500)
