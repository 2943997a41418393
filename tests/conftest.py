import functools
import gc
import io
import json
import logging
import os
import sys
import time
from types import SimpleNamespace

import boto3
import botocore.session
import pytest
from hypothesis import HealthCheck, settings

from sift import wiring
from sift.cli.main import main
from tests import deployment
from tests.fakes.aws import reset_moto
from tests.fakes.server import KEYS, Upstreams
from tests.fakes.web import Web
from tests.offline import sitecustomize as guard
from tests.support import OFFLINE, ROOT, require

os.environ.update(OFFLINE)
# Each AWS session would parse the same megabytes of service descriptions again.
botocore.session.create_loader = functools.cache(botocore.session.create_loader)
settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=100,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def guarded_subprocesses():
    """Importing the guard has installed it here. Python subprocesses find it on their path.

    The path is set only now, or each of pytest's workers would start with a second guard.
    """
    os.environ["PYTHONPATH"] = os.pathsep.join(
        filter(None, [str(ROOT / "tests" / "offline"), os.environ.get("PYTHONPATH")])
    )


@pytest.fixture(autouse=True, scope="module")
def short_collections():
    """The garbage collector would otherwise walk all that was ever imported, again and again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def env(monkeypatch, tmp_path):
    """A clean environment, and a function that sets variables in it."""

    def set_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    for name in list(os.environ):
        theirs = ("SIFT_", "AWS_PROFILE", "AWS_REGION", "AWS_ENDPOINT", "AWS_SESSION", *KEYS)
        if name.startswith((*theirs, "TAVILY_API_KEY")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.delenv("COLUMNS", raising=False)  # it would wrap the messages that tests look for
    set_variables(SIFT_DATA_DIR=tmp_path / "data", SIFT_RETRACTIONS="off")
    monkeypatch.setattr(boto3, "DEFAULT_SESSION", None)
    wiring._pipeline_for.cache_clear()
    return set_variables


@pytest.fixture(autouse=True)
def refusals():
    """The hosts that the guard refused. Any fails the test, even if the error was swallowed."""
    yield guard.refused
    hosts, guard.refused[:] = list(guard.refused), []
    assert not hosts, "the test tried to reach beyond loopback"


@pytest.fixture
def upstreams(env):
    with Upstreams() as server:
        env(**server.variables(), **KEYS)
        yield server


@pytest.fixture
def web(env):
    """The web, as a proxy on loopback that serves pages under any http:// name."""
    with Web() as server:
        env(SIFT_PAGES_PROXY=server.url)
        yield server


@pytest.fixture
def llm(env, upstreams):
    """The fakes, with the OpenAI-compatible one as the judge."""
    env(SIFT_LLM_PROVIDER="openai", SIFT_LLM_MODEL="test-model")
    return upstreams


@pytest.fixture
def log_file(env, tmp_path):
    env(SIFT_OBSERVATIONS="on")
    return tmp_path / "data" / "observations.jsonl"


@pytest.fixture
def logs(monkeypatch):
    """A function that gives the JSON lines that the handler has logged."""
    (handler,) = (h for h in logging.getLogger("sift").handlers if type(h) is logging.StreamHandler)
    monkeypatch.setattr(handler, "stream", stream := io.StringIO())
    return lambda: [json.loads(line) for line in stream.getvalue().splitlines()]


@pytest.fixture
def later(monkeypatch):
    """A function that moves the wall clock forward by some seconds."""

    def advance(seconds):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + seconds)

    return advance


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments, stdin=""):
        capsys.readouterr()
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
            patch.setattr(sys, "argv", ["sift", *map(str, arguments)])
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
            patch.setattr(logging.getLogger("sift"), "handlers", [])
            main()
        out, err = capsys.readouterr()
        document = json.loads(out) if "--json" in arguments else None
        return SimpleNamespace(code=stop.value.code, out=out, err=err, json=document)

    return run


@pytest.fixture(scope="session")
def shared_path(tmp_path_factory, worker_id):
    """A folder that all the workers of this run see, for what need be made only once."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session")
def template(shared_path):
    require("node")
    return deployment.synthesize(shared_path / "cdk.out")


@pytest.fixture(scope="session")
def customised(tmp_path_factory, shared_path):
    """As many settings as can be changed together, since each synthesis is slow."""
    require("node")
    tmp_path = tmp_path_factory.mktemp("customised")
    (prompt := tmp_path / "prompt.txt").write_text("Judge it.")
    own = {"model": "eu.amazon.nova-lite-v1:0", "llm_prompt": str(prompt), "monthly_quota": "7"}
    for name in ("mine.bin", "mine.pages.bin"):
        (tmp_path / name).write_text(name)
    own |= {
        "embedded_model": str(tmp_path / "mine.bin"),
        "engines": "tavily, brave",
        "pages": "off",
        "retractions": "off",
        "environment": {"SIFT_ALLOWED_ORIGINS": "*, https://a.example/, https://b.example"},
        "oauth": "https://login.example/",
        "domain": "sift.example",
        "certificate_arn": f"arn:aws:acm:us-east-1:{deployment.ACCOUNT}:certificate/1-2",
    }
    folder = shared_path / "customised.out"
    return deployment.synthesize(folder, architecture="arm64", observations="on", **own)


@pytest.fixture(scope="session")
def with_cognito(shared_path):
    require("node")
    context = {"oauth": "cognito", "oauth_callbacks": "https://app.example/callback"}
    return deployment.synthesize(shared_path / "cognito.out", **context)


@pytest.fixture
def stack(template, upstreams, env):
    """The stack in moto with its secret filled, and this process set up as its function."""
    reset_moto()
    deployment.deploy(template)
    deployment.fill_secret(template, json.dumps(KEYS))
    env(**template.variables() | upstreams.variables())
    upstreams.calls.clear()
    return template


@pytest.fixture(scope="module")
def browser():
    from tests.browser import chromium

    with chromium() as opened:
        yield opened
