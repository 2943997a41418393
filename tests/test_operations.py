"""One entry in the table of operations opens every door, whatever the shape of its reply."""

import json
import subprocess
import sys

from tests.support import ROOT

# The doors read the table when they are imported, so this needs a process of its own.
PROGRAM = """
import json
from typing_extensions import TypedDict
from sift.operations.classify import ClassifyRequest
from sift.operations.operation import Operation, Tool
from sift.operations.table import OPERATIONS

class Count(TypedDict):
    kept: int

class CountRequest(ClassifyRequest):
    operation = "count"

def render(outcome):
    return Count(kept=sum(item.action == "keep" for item in outcome.returned))

tool = Tool("count_kept", "Count", "Counts the results that are kept.")
OPERATIONS["count"] = Operation(CountRequest, "Count", tool, Count, render)

from sift.api.paths import METHODS
from sift.client.local import run
from sift.wiring import current_pipeline
from tests.support import send

fields = {"results": ["https://www.epa.gov/radon", "not an address"]}
call = {"name": "count_kept", "arguments": fields}
message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
document = send("GET", "/openapi.json")[1]
print(json.dumps({
    "route": send("POST", "/count", fields)[1],
    "mcp": send("POST", "/mcp", message)[1]["result"]["structuredContent"],
    "client": run(current_pipeline(), "count", fields),
    "openapi": list(document["components"]["schemas"]["Count"]["properties"]),
    "gateway": METHODS["/count"],
}))
"""


def test_an_operation_with_a_reply_of_its_own_is_offered_by_every_door():
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == {
        "route": {"kept": 1},
        "mcp": {"kept": 1},
        "client": {"kept": 1},
        "openapi": ["kept"],
        "gateway": "POST",
    }
