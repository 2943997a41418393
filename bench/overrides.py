"""What 50,000 overrides add to a request, on each store."""

import base64
import json
import os
import random
import string
import zlib
from statistics import median

from bench.common import show
from bench.latency import timed
from sift.operations.classify import ClassifyRequest
from sift.settings import environment, load_settings
from sift.transport.deadline import Deadline
from sift.wiring import build_overrides, build_pipeline
from tests.fakes.server import Upstreams
from tests.support import EXAMPLE

ENTRIES, RUNS = 50_000, 9
REQUEST = ClassifyRequest.parse({"results": json.loads(EXAMPLE.read_text())})


def milliseconds(pipeline):
    return 1000 * timed(lambda: pipeline.run(REQUEST), 1)[0]


def compare(store, empty, full):
    """The two pipelines take turns, so that a change in the machine's speed affects both."""
    cold, warm = [], []
    for _ in range(RUNS):
        pipelines = build_pipeline(empty), build_pipeline(full)
        first, *later = [tuple(map(milliseconds, pipelines)) for _ in range(40)]
        loaded = [len(each.overrides.start(Deadline.after(60))().entries) for each in pipelines]
        assert loaded == [0, ENTRIES]
        cold.append(first[1] - first[0])
        warm += [with_overrides / without for without, with_overrides in later]
    show(f"{store}: added to a cold request", median(cold), "ms", 200)
    show(f"{store}: a warm request", median(warm), "x none", 1.1)


def table_of(entries):
    """Instant replies, because moto's own slowness would be counted as sift's."""
    data = base64.b64encode(zlib.compress(json.dumps(entries).encode())).decode()
    head = {"version": {"S": "v"}, "parts": {"N": "1"}, "format": {"N": "1"}}
    items = {"overrides": [head], "overrides#v": [{"data": {"B": data}}]}

    def answer(call):
        partition = call.json["ExpressionAttributeValues"][":pk"]["S"]
        return 200, {"Items": items.get(partition, []) if call.json["TableName"] == "full" else []}

    return answer


def run(folder):
    chance = random.Random(1)
    names = ("".join(chance.choices(string.ascii_lowercase, k=12)) for _ in range(ENTRIES))
    entries = {f" {name}.example": "block\t\t" for name in names}
    build_overrides(load_settings(environment())).edit(entries)
    compare("SQLite", {"SIFT_DATA_DIR": str(folder / "empty")}, environment())
    with Upstreams(record=False) as upstreams:
        upstreams.faults["dynamodb"] = table_of(entries)
        os.environ["AWS_ENDPOINT_URL"] = upstreams.url
        compare("DynamoDB", *(environment() | {"SIFT_TABLE": name} for name in ("empty", "full")))
