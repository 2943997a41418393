"""`sift report` on a million full observations, spread over 30 days and 50,000 domains."""

import json
import os
import random
import subprocess
import time

from bench.common import show
from sift.manage.reports.catalog import first_day
from sift.models.verdicts import TIERS
from tests.support import EXAMPLE, SIFT, classify, read_lines

OBSERVATIONS = 1_000_000
DOMAINS = 50_000
compact = json.JSONEncoder(separators=(",", ":")).encode


def write_log(path, shapes, count):
    """Records in the shape that the handler has just written, with varied values."""
    chance, days = random.Random(1), [first_day(n) for n in range(30, 0, -1)]
    *results, whole = shapes
    searches = count // 16
    with path.open("w") as file:
        for number in range(searches):
            shared = {
                "search_id": (search_id := f"{chance.getrandbits(128):032x}"),
                "ts": f"{days[number * 30 // searches]}T12:00:{number % 60:02}.000Z",
                "operation": "search",
                "query": f"a question about topic {chance.randrange(20_000)}",
                "caller": f"caller-{number % 7}",
            }
            for rank in range(15):
                site = int(DOMAINS ** chance.random())
                varied = {
                    "id": f"{search_id}-{rank}",
                    "domain": f"site{site}.example",
                    "site": f"site{site}.example",
                    "url_hash": f"{chance.getrandbits(128):032x}",
                    "decided_by": "llm",
                    "model": "a-model",
                    "tier": TIERS[site % 8 if chance.random() < 0.98 else chance.randrange(9)],
                    "confidence": chance.choice([0.5] + [0.9] * 30),
                }
                file.write(compact(results[rank % len(results)] | shared | varied) + "\n")
            totals = {"id": search_id, "mean_authoritative_weight": round(chance.random(), 3)}
            file.write(compact(whole | shared | totals) + "\n")
        file.flush()
        os.fsync(file.fileno())  # or the kernel would still be writing it during the report


def run(folder):
    os.environ["SIFT_OBSERVATIONS"] = "on"
    classify(json.loads(EXAMPLE.read_text()))
    log = folder / "observations.jsonl"
    write_log(log, read_lines(log), OBSERVATIONS)
    started = time.perf_counter()
    with subprocess.Popen([*SIFT, "report", "--json"], stdout=subprocess.PIPE) as process:
        report = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - started
    counted = sum(row["results"] for row in report["tier_mix"]) + sum(
        row["searches"] for row in report["callers"]
    )
    assert counted == OBSERVATIONS, counted
    show("the log", log.stat().st_size / 1e6, "MB")
    show("all the queries", seconds, "s", 10)
    show("peak memory", usage.ru_maxrss / 1000, "MB", 1000)
