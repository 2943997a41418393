"""A new process importing the built asset and answering once, against its libraries alone."""

import json
import os
import platform
import shutil
import subprocess
from pathlib import Path
from statistics import median

from bench.common import show
from infra.asset import build_asset, runtime_python
from infra.config import Config
from tests.fakes.server import KEYS, Upstreams
from tests.support import ROOT

RUNS = 15
TIMED = """
import json, sys, time
event = json.load(open(sys.argv[1]))
started = time.perf_counter()
{work}
seconds = time.perf_counter() - started
peak_kb = next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line)
print(json.dumps([seconds, int(peak_kb)]))
"""
BARE = """
import boto3, httpx, pydantic
from aws_lambda_powertools import Logger, Metrics
from aws_lambda_powertools.event_handler import APIGatewayRestResolver
class Body(pydantic.BaseModel):
    query: str
httpx.Client(), Logger(), Metrics(namespace="bare"), APIGatewayRestResolver(enable_validation=True)
[boto3.client(name) for name in ("dynamodb", "firehose", "secretsmanager")]
"""
SIFT = """
from sift.api.handler import lambda_handler
assert json.loads(lambda_handler(event, None)["body"])["stats"]["vectorized"] == 3
"""
DEPLOYED = {
    "AWS_LAMBDA_FUNCTION_NAME": "sift",
    "SIFT_TABLE": "table",
    "SIFT_STREAM": "stream",
    "SIFT_SECRET": "secret",
    "SIFT_LLM_PROVIDER": "bedrock",
    "SIFT_OBSERVATIONS": "verdicts",
}
# Instant replies, because moto's own slowness would be counted as sift's.
AWS_REPLIES = {
    "dynamodb": (200, {"Items": [], "Responses": {}}),
    "firehose": (200, {"FailedPutCount": 0, "RequestResponses": [{"RecordId": "1"}]}),
    "secretsmanager": (200, {"SecretString": json.dumps(KEYS)}),
}


def start(python, asset, work, variables):
    command = [python, "-S", "-c", TIMED.format(work=work), ROOT / "events" / "classify.json"]
    output = subprocess.check_output(command, cwd=asset, env=os.environ | variables, text=True)
    return json.loads(output.splitlines()[-1])


def run(folder):
    python = runtime_python()
    assert python, "this needs the runtime's Python: see `make tools`"
    asset = build_asset(
        Config(architecture="x86_64" if platform.machine() == "x86_64" else "arm64")
    )
    with Upstreams(record=False) as upstreams:
        upstreams.faults.update(AWS_REPLIES)
        deployed = DEPLOYED | upstreams.variables()
        cases = {
            "bare": (BARE, {}),
            "embedded judge, no AWS": (SIFT, {}),
            "as deployed": (SIFT, deployed),
            "as deployed, cascade": (SIFT, deployed | {"SIFT_JUDGE": "cascade"}),
        }
        # Interleaved, so that a busy moment slows every case alike.
        rounds = [
            {n: start(python, asset, *case) for n, case in cases.items()} for _ in range(RUNS)
        ]
    show("the libraries alone", round(1000 * median(r["bare"][0] for r in rounds)), "ms")
    for name in list(cases)[1:]:
        show(name, median(r[name][0] / r["bare"][0] for r in rounds), "times that", 1.3)
    show("peak memory", max(kb for r in rounds for _, kb in r.values()) / 1000, "MB", 150)
    archive = Path(shutil.make_archive(str(folder / "asset"), "zip", asset))
    show("zip", archive.stat().st_size / 1e6, "MB", 35)
