"""atheris on five of sift's own parsers, and schemathesis on the OpenAPI document."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.common import show
from tests.fakes.google import encode
from tests.fakes.server import KEYS, Upstreams
from tests.support import ROOT, event, serving

SECONDS = int(os.environ.get("FUZZ_SECONDS", 180))
_ITEM = {
    "link": "https://a.example/b",
    "title": "<b>A</b> &amp;",
    "highlights": ["b"],
    "date": "Aug 31, 2022",
}
_SEARCH = {"query": "a", "max_results": 2, "include_domains": ["a.b"], "country": "de"}


def rpc(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": "a", "method": method, "params": params}).encode()


SEEDS = {
    "protobuf": [
        encode({"a.example/b": [1, 4]}),
        b'{"threats": [{"url": "a.example/", "threatTypes": ["MALWARE"]}], "cacheDuration": "3s"}',
    ],
    "urls": [
        "https://u:p@www.Bücher.co.uk.:8443/a/../b%2520c?utm_x=1&y#z".encode(),
        b"http://[::1]/",
        b"github.com/a/b/issues",
    ],
    "replies": [
        json.dumps(reply).encode()
        for reply in (
            {"web": {"results": [_ITEM]}},
            [_ITEM | {"date": "Tue, 04 Mar 2025 10:00:00 GMT"}],
        )
    ],
    "pages": [
        item["html"].encode() for item in json.loads((ROOT / "examples" / "pages.json").read_text())
    ],
    "json_rpc": [
        event("mcp")["body"].encode(),
        rpc("initialize", protocolVersion="2025-06-18"),
        rpc("tools/call", name="search_vectorized", arguments=_SEARCH),
    ],
}


def fuzz(target, folder):
    (corpus := folder / target).mkdir()
    for number, seed in enumerate(SEEDS[target]):
        (corpus / str(number)).write_bytes(seed)
    options = [f"-max_total_time={SECONDS}", "-timeout=5", f"-artifact_prefix={folder}/"]
    command = [sys.executable, "-m", "bench.fuzz_targets", target, corpus, *options]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    if done.returncode:
        print(done.stdout[-3000:], done.stderr[-1500:])
    runs = max(map(int, re.findall(r"#(\d+)", done.stderr)), default=0)
    show(f"{target}: failures in {runs:,} inputs", int(done.returncode != 0), at_most=0)


def schemathesis(folder):
    with Upstreams(record=False) as upstreams:
        os.environ.update(upstreams.variables() | KEYS, SIFT_PAGES="off")
        with serving() as (url, _):
            # By design sift accepts slips that the schema does not, and has rules that a schema
            # cannot state, such as 50 words.
            skipped = "negative_data_rejection,positive_data_acceptance"
            command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json"]
            command += ["--url", url, "--checks", "all", "--exclude-checks", skipped, "-n", "300"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    print(done.stdout[-(4000 if done.returncode else 400) :])
    show("schemathesis: failed runs", int(done.returncode != 0), at_most=0)


def run(folder):
    install = ["pip", "install", "-q", "--python", sys.executable, "--group", "fuzz"]
    subprocess.run(
        [sys.executable, "-m", "uv", *install, "-c", "constraints.txt"], cwd=ROOT, check=True
    )
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda target: fuzz(target, folder), SEEDS))
    schemathesis(folder)
