"""Finding copies of one story: `REPLAY=folder make bench ONLY=copies`.

The folder is the one that `bench/replay.py` describes. With `SHOW=1` the pairs found among real
results are printed, to be read.
"""

import os
import random
import time
from pathlib import Path
from statistics import mean

from bench.common import percentile, show
from sift.models.requests import MAX_FETCHED
from sift.models.results import read_result
from sift.pipeline.identify import identify
from sift.rules.copies import mark_copies
from tests.support import read_lines


def marked(rows, query=""):
    items = identify([read_result(row) for row in rows])
    start = time.process_time()
    mark_copies(items, items, query)
    return items, 1000 * (time.process_time() - start)


def copy_of(row, chance):
    """On another site, under another title, with up to 40% of its words cut from either end."""
    words = row["description"].split()
    kept = round(len(words) * chance.uniform(0.6, 1))
    start = chance.randint(0, len(words) - kept)
    text = " ".join(words[start : start + kept])
    return {"url": "https://copy.example/", "title": "In brief", "description": f"{text} ..."}


def run(_):
    folder, chance = Path(os.environ["REPLAY"]), random.Random(1)
    for name in ("labelled-2", "labelled"):
        rows = [row for row in read_lines(folder / f"{name}.jsonl") if row["description"]]
        found = [bool(marked([row, copy_of(row, chance)])[0][1].copy_of) for row in rows]
        show(f"made copies of {name} ({len(rows):,}), found", mean(found), at_least=0.9)
    by_url = {row["url"]: row for row in rows}
    pages = read_lines(folder / "pages.jsonl")
    searches = [marked([by_url[u] for u in p["urls"] if u in by_url], p["query"]) for p in pages]
    pairs = [(by_url[i.copy_of], by_url[i.result.url]) for s, _ in searches for i in s if i.copy_of]
    show(f"pairs in {len(pages)} real searches", len(pairs))
    times = [ms for items, ms in searches if len(items) <= MAX_FETCHED]
    show("CPU for a search, median", percentile(times, 0.5), "ms")
    show("CPU for a search, p99", percentile(times, 0.99), "ms", 5)
    for pair in pairs if os.environ.get("SHOW") else ():
        print(*(f"{r['url'][:60]} | {r['title'][:80]} | {r['description'][:160]}\n" for r in pair))
