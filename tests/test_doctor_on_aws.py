"""`sift doctor --stack`, with the function behind a stand-in for the gateway."""

import json

import pytest

from sift.doctor import endpoint
from tests import deployment
from tests.fakes.retractions import table
from tests.fakes.server import KEYS
from tests.support import classify, send
from tests.test_retractions import NOTICES

NO_SAFETY = KEYS | {"SAFE_BROWSING_API_KEY": ""}


def gateway(call):
    if call.target == "/classify" and call.headers.get("authorization") != "Bearer key":
        return 401, {}, {"WWW-Authenticate": "Bearer"}
    return send(call.method, call.target, call.body.decode())


@pytest.fixture
def doctor(stack, upstreams, cli, env):
    """A function that runs it, and gives one part's line and what went to stderr."""

    def run(part):
        done = cli("doctor", "--stack", "Sift", "--url", upstreams.url, "--json")
        (found,) = (finding for finding in done.json if finding["part"] == part)
        return "{status}: {detail} {mend}".format(**found), done.err

    # The handler shares this process's stdout.
    env(POWERTOOLS_METRICS_DISABLED="true", SIFT_API_KEY="key")
    deployment.deploy_function(stack, upstreams.variables() | {"SIFT_OBSERVATIONS": "off"})
    upstreams.faults["mirror"] = gateway
    return run


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (NO_SAFETY, KEYS, "fail: The secret holds SAFE_BROWSING_API_KEY, but"),
        (KEYS, NO_SAFETY, "warn: The secret holds no SAFE_BROWSING_API_KEY, but"),
    ],
)
def test_a_function_that_is_behind_its_secret_is_named(doctor, stack, later, before, after, words):
    deployment.fill_secret(stack, json.dumps(before))
    classify(["https://a.example/"])
    deployment.fill_secret(stack, json.dumps(after))
    assert doctor("endpoint")[0].startswith(words)
    later(301)
    assert doctor("endpoint")[0].startswith("ok")


def test_the_cascade_does_not_hide_that_the_function_cannot_reach_the_llm(doctor, upstreams, env):
    env(SIFT_JUDGE="cascade")
    upstreams.faults["bedrock"] = (403, {}, {"x-amzn-errortype": "AccessDeniedException"})
    assert doctor("endpoint")[0].startswith("fail: It answers, but its call to the LLM failed.")


@pytest.mark.parametrize(("refusals", "words"), [(2, "ok"), (1000, "fail: HTTP 403")])
def test_a_new_key_is_waited_for(doctor, stack, upstreams, monkeypatch, refusals, words):
    errors = {r["ResponseType"]: r for r in stack.all("ApiGateway::GatewayResponse").values()}
    too_new = json.loads(errors["INVALID_API_KEY"]["ResponseTemplates"]["application/json"])
    waits = []
    monkeypatch.setattr(endpoint, "sleep", waits.append, raising=False)
    upstreams.faults["mirror"] = lambda call: (
        (403, too_new)
        if "authorization" in call.headers and len(waits) < refusals
        else gateway(call)
    )
    line, said = doctor("endpoint")
    assert line.startswith(words) and said.count("A new key can take a few minutes") == 1
    assert sum(waits) == min(10 * refusals, 300)


def test_a_wrong_key_is_not_waited_for(doctor, env):
    env(SIFT_API_KEY="wrong")
    line, said = doctor("endpoint")
    assert line.startswith("fail: HTTP 401") and not said


def test_a_new_stack_is_mended_step_by_step(stack, upstreams, cli, env, tmp_path):
    def statuses():
        done = cli("doctor", "--stack", "Sift", "--url", upstreams.url, "--json")
        return {f["part"]: f["status"] for f in done.json if f["status"] != "ok"}

    env(POWERTOOLS_METRICS_DISABLED="true")  # the handler shares this process's stdout
    deployment.deploy_function(stack, upstreams.variables())
    upstreams.faults["mirror"] = gateway
    assert statuses() == dict.fromkeys(("retractions", "stores", "endpoint", "athena"), "warn")
    (notices := tmp_path / "notices.csv").write_bytes(table(NOTICES))
    env(SIFT_BUCKET="")
    assert "s3://" in cli("retractions", "update", "--stack", "Sift", "--file", notices).out
    env(SIFT_API_KEY="key")
    no_form = (404, {}, {"x-amzn-errortype": "ResourceNotFoundException"})
    upstreams.faults["bedrock"] = lambda call: no_form if call.method == "POST" else None
    assert statuses() == {"judge": "fail", "stores": "warn", "endpoint": "fail", "athena": "warn"}
    del upstreams.faults["bedrock"]
    assert "endpoint" not in statuses()
