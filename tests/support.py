"""Driving sift through its real entry points."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from sift.api.handler import lambda_handler

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "results.json"
SIFT = [sys.executable, "-m", "sift"]
EVENT_STATUSES = {
    "search": 200,
    "classify": 200,
    "read": 200,
    "verify": 200,
    "mcp": 200,
    "tavily": 200,
    "health": 200,
    "bad-request": 422,
}
OFFLINE = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_DEFAULT_REGION": "us-east-1",
    "SAM_CLI_TELEMETRY": "0",
    "CDK_DISABLE_CLI_TELEMETRY": "true",
    "CDK_DISABLE_VERSION_CHECK": "true",
    "UV_PYTHON_DOWNLOADS": "never",
    "SIFT_RETRACTIONS": "off",
}


def send(method, path, body=None, headers=None, context=None, caller=None):
    """The status and the parsed body. A str is sent as it is, anything else as JSON."""
    event = {
        "httpMethod": method,
        "path": path,
        "headers": headers,
        "body": body if isinstance(body, str | None) else json.dumps(body),
        "requestContext": {"authorizer": caller and {"principalId": caller}},
    }
    response = lambda_handler(event, context)
    response["body"].encode()  # the runtime must be able to send it
    return response["statusCode"], json.loads(response["body"] or "null")


def search(query="anything", caller=None, **fields):
    status, body = send("POST", "/search", {"query": query, **fields}, caller=caller)
    assert status == 200, body
    return body


def classify(results, **fields):
    status, body = send("POST", "/classify", {"results": results, **fields})
    assert status == 200, body
    return body


def read(urls, **fields):
    status, body = send("POST", "/read", {"urls": urls, **fields})
    assert status == 200, body
    return body


def verify(claims, **fields):
    status, body = send("POST", "/verify", {"claims": claims, **fields})
    assert status == 200, body
    return body


def statuses(body):
    return [result.get("page", {}).get("status") for result in body["results"]]


def cautions(body):
    return [[caution["code"] for caution in r.get("cautions", [])] for r in body["results"]]


def tiers(body):
    return [(r.get("quality") or r["quality_vector"])["tier"] for r in body["results"]]


def actions(body):
    return [result["recommended_action"] for result in body["results"]]


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def require(program):
    """The program's path. CI installs every one; elsewhere a missing one skips the test."""
    if not (found := shutil.which(program)):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{program} is missing: see `make tools`")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def running(command, ready, seconds=60, **options):
    """A server process, once `ready()` is true."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            give_up = time.monotonic() + seconds
            while not _is(ready):
                assert process.poll() is None and time.monotonic() < give_up, f"{command} is not up"
                time.sleep(0.1)
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, 9)


def _is(ready):
    with contextlib.suppress(httpx.HTTPError, ValueError):
        return ready()


@contextlib.contextmanager
def serving(sift=SIFT, arguments=(), **options):
    """`sift serve` in a process of its own: its URL, and the process."""
    url = f"http://127.0.0.1:{(port := free_port())}"
    command = [*sift, "serve", "--port", str(port), *arguments]
    with running(command, lambda: httpx.get(f"{url}/health"), **options) as process:
        yield url, process


def event(name):
    return json.loads((ROOT / "events" / f"{name}.json").read_text())


@contextlib.contextmanager
def reviewing(*arguments, **options):
    """`sift review` in a process of its own: the address that it prints."""
    command = [*SIFT, "review", "--no-browser", *arguments]
    with running(command, lambda: True, stdout=subprocess.PIPE, text=True, **options) as process:
        yield process.stdout.readline().strip()
