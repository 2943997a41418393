"""A thorough search at its longest, against the waits that it cannot avoid."""

from statistics import median

from bench.common import show
from bench.latency import BRAVE, JUDGE, OF_WAITS, timed
from bench.reading import PAGE_DELAYS, ROBOTS, searching


def run(folder):
    """Five are in doubt and none is dependable, so sift reads and then searches again."""
    with searching(["unknown"] * 5 + ["ugc"] * 25) as search:
        search(35, thorough=True)
        seconds = timed(lambda: search(35, thorough=True), 5)
    # Each step needs the one before: search, judge, read, judge, search again, judge.
    floor = 2 * BRAVE + 3 * JUDGE + ROBOTS + max(PAGE_DELAYS)
    show("five pages read and a second search, median", median(seconds) / floor, OF_WAITS, 1.10)
