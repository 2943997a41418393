"""Each screen of `sift review`, with 100,000 logged requests and 50,000 overrides."""

import json
import os
import subprocess
import time

from bench.common import show
from bench.report import write_log
from tests.review_client import Screen
from tests.support import EXAMPLE, SIFT, classify, read_lines, reviewing

REQUESTS, OVERRIDES = 100_000, 50_000


def run(folder):
    os.environ["SIFT_OBSERVATIONS"] = "on"
    classify(results := json.loads(EXAMPLE.read_text()))
    log = folder / "observations.jsonl"
    write_log(log, read_lines(log), 16 * REQUESTS)
    sites = "\n".join(f"blocked{n}.example" for n in range(OVERRIDES))
    subprocess.run([*SIFT, "overrides", "import", "-"], input=sites, text=True, check=True)

    def opened(label, act):
        classify(results)  # the log grows all the while, as it would
        screen = act()
        assert screen.status == 200, screen.text
        show(label, screen.reply.elapsed.total_seconds(), "s", 1)
        return screen

    started = time.perf_counter()
    with reviewing() as url:
        show(
            f"starting, on a log of {log.stat().st_size / 1e9:.1f} GB",
            time.perf_counter() - started,
            "s",
        )
        home = opened("activity", lambda: Screen.at(url))
        opened("activity, by action", lambda: home.press("Filter", action="keep"))
        found = opened("activity, by text", lambda: home.press("Filter", text="topic 1"))
        opened("activity, by both", lambda: home.press("Filter", text="site", action="tag"))
        opened("a request", lambda: found.follow(found.page.select_one(".rows a").text))
        sites = opened("sites, blocked", lambda: home.follow("Sites"))
        opened("sites, tagged", lambda: sites.follow("Tagged"))
        opened("sites, the chart", lambda: Screen.at(sites.reply.url.join(sites.page.img["src"])))
        preview = opened("a correction", lambda: sites.follow("Keep site1.example"))
        opened("one for a tier", lambda: preview.press("See what it changes", subject="tier:ugc"))
        opened("after saving", lambda: preview.press("Save"))
        listing = opened("overrides", lambda: home.follow("Overrides"))
        opened("overrides, searched", lambda: listing.press("Search", text="blocked49"))
        form = opened("try", lambda: home.follow("Try"))
        opened("try, an address", lambda: form.press("Try it", text="https://www.epa.gov/radon"))
