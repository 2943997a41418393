import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from e2e.account import VENV, Account
from e2e.processes import ISOLATED, TIMINGS, timed
from e2e.release import FIRST_RELEASE, SECOND_RELEASE, Release, extract
from tests.fakes.retractions import Sources, notice
from tests.fakes.server import Upstreams
from tests.fakes.web import Web
from tests.offline import sitecustomize as guard
from tests.support import ROOT

RETRACTED = "10.5555/tea.2020.1"


def pytest_configure():
    if not VENV.exists():
        raise pytest.UsageError("The emulator is not installed. Run these tests with `make e2e`.")
    # This process must not see a real account either.
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    os.environ.update({k: v for k, v in ISOLATED.items() if k.startswith("AWS_")})


def pytest_terminal_summary(terminalreporter):
    for label, seconds in TIMINGS.items():
        terminalreporter.write_line(f"{seconds:5.1f} s  {label}")


@pytest.fixture(autouse=True)
def stays_on_loopback():
    yield
    assert not guard.refused


@pytest.fixture(scope="session")
def upstreams():
    with Upstreams() as server:
        yield server


@pytest.fixture(scope="session")
def web():
    with Web() as server:
        yield server


@pytest.fixture(scope="session")
def syntheses(request, upstreams, web, tmp_path_factory):
    """Starts those that the chosen tests need, side by side, because they are the slowest step."""
    providers = {"SIFT_BRAVE_URL": upstreams.url, "SIFT_SAFE_BROWSING_URL": upstreams.url}
    retractions = Sources(upstreams, lambda **_: None, [notice(RETRACTED)]).variables
    environment = providers | retractions | {"SIFT_PAGES_PROXY": web.url}
    context = {
        "llm_provider": "openai",
        "llm_base_url": f"{upstreams.url}/v1",
        "model": "test-model",
        "observations": "on",
        "deadline_seconds": 25,  # a busy machine must not make a stage time out
        "rate_limit": 100,
    }

    def current(folder):
        release = Release(ROOT, folder)
        with timed("cdk synth"):
            release.synthesize(context | {"environment": environment})
        return release

    def first(folder):
        release = Release(extract(FIRST_RELEASE, folder), folder)
        release.synthesize(context | {"environment": providers})
        return release

    def second(folder):
        release = Release(extract(SECOND_RELEASE, folder), folder)
        release.synthesize(context | {"environment": environment})
        return release

    needed = {name for test in request.session.items for name in test.fixturenames}
    with ThreadPoolExecutor() as pool:
        yield {
            name: pool.submit(synthesize, tmp_path_factory.mktemp(name))
            for name, synthesize in {"current": current, "first": first, "second": second}.items()
            if name in needed
        }


@pytest.fixture(scope="session")
def current(syntheses):
    """The code in this checkout."""
    return syntheses["current"].result()


@pytest.fixture(scope="session")
def first(syntheses):
    """The first release."""
    return syntheses["first"].result()


@pytest.fixture(scope="session")
def second(syntheses):
    """The second release."""
    return syntheses["second"].result()


@pytest.fixture(scope="module")
def account(tmp_path_factory):
    with Account(tmp_path_factory.mktemp("account")).emulated() as running:
        yield running
