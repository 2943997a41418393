"""The handler with the embedded judge and no upstream, on hosts that it has never seen."""

import itertools
import time
from statistics import median

from bench.common import show
from sift.models.results import read_result
from sift.wiring import current_pipeline
from tests.support import ROOT, classify, read_lines

RUNS = 60


def milliseconds(work):
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def one_round(page, judge):
    """The same hundred texts: in ten requests, in one, and by the judge alone."""
    tens, hundred, results = page(), page(), list(map(read_result, page()))
    return (
        milliseconds(lambda: [classify(tens[start : start + 10]) for start in range(0, 100, 10)]),
        milliseconds(lambda: classify(hundred)),
        milliseconds(lambda: [judge.decide(result) for result in results]),
    )


def run(folder):
    rows, site = read_lines(ROOT / "datasets" / "hard_cases.jsonl"), itertools.count()

    def page():
        return [
            row | {"url": f"https://site{next(site)}.example/{row['url'].split('/', 3)[-1]}"}
            for row in rows[:300:3]
        ]

    rounds = [one_round(page, current_pipeline().judges.embedded) for _ in range(RUNS)]
    show("100 results through the handler", median(r[1] for r in rounds), "ms", 250)
    show("time per result, at 100 against at 10", median(r[1] / r[0] for r in rounds), "x", 1)
    show("the judge alone, per result", median(r[2] for r in rounds) / 100, "ms", 2)
