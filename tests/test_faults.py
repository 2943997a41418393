"""Every dependency against every way it fails, through the handler as it is deployed."""

import gc
import json
from types import SimpleNamespace

import pytest

from tests.deployment import delivered
from tests.fakes.aws import action
from tests.fakes.brave import pages, result
from tests.fakes.server import FAULTS, STALLS
from tests.support import classify, free_port, search, send, tiers

PAGE = [*pages("affiliate", "peer_reviewed"), result("https://www.bbc.com/news/1")]
WHOLE = ["affiliate", "peer_reviewed", "independent_editorial"]

every_fault = pytest.mark.parametrize("fault", FAULTS)


@pytest.fixture
def world(stack, upstreams, env):
    env(SIFT_DEADLINE_SECONDS=8, SIFT_LLM_TIMEOUT_SECONDS=2)
    gc.freeze()  # collecting all that moto has imported could use up a stage's budget
    upstreams.brave.results = PAGE
    return upstreams


def recovers(world):
    world.faults.clear()
    body = search()
    return tiers(body) == WHOLE and body["safety_check"] == "ok"


def lost(logs):
    return [record for line in logs() for record in line.get("lost_observations", [])]


@every_fault
@pytest.mark.parametrize("provider", ["safe_browsing", "web_risk"])
def test_safety(world, env, fault, provider):
    env(SIFT_SAFETY_PROVIDER=provider)
    world.faults["safety"] = fault
    body = search()
    assert (body["safety_check"], tiers(body)) == ("failed", WHOLE)
    assert body["summary_hints"][0].startswith("The safety check failed")
    world.google.listed["bbc.com/"] = [1]
    assert recovers(world) and search()["results"][2]["safety_flag"]


@every_fault
@pytest.mark.parametrize(("provider", "service"), [("bedrock", "bedrock"), ("openai", "llm")])
def test_judge(world, env, fault, provider, service):
    env(SIFT_LLM_PROVIDER=provider)
    world.faults[service] = fault
    body = search()
    assert tiers(body) == ["unknown", "unknown", "independent_editorial"]
    assert body["stats"]["llm_timeouts" if fault in STALLS else "llm_other_errors"] == 2
    assert "could not be classified" in body["summary_hints"][0] and recovers(world)


@every_fault
def test_dynamodb(world, logs, later, fault):
    classify([])  # with no copy of the overrides, sift would judge nothing
    later(600)
    world.faults["dynamodb"] = fault
    assert tiers(search()) == WHOLE
    assert "Stored presets could not be read" in str(logs()) and recovers(world)
    assert search()["stats"]["cache_hits"] == 3


@pytest.mark.parametrize("fault", [*FAULTS, (200, {"FailedPutCount": 1, "RequestResponses": [{}]})])
def test_firehose(world, stack, logs, capsys, fault):
    world.faults["firehose"] = fault
    assert tiers(search()) == WHOLE
    assert [record["kind"] for record in lost(logs)] == ["result"] * 3 + ["search"]
    assert '"LostObservations":[4.0]' in capsys.readouterr().out
    assert len(world.calls["firehose"]) == 2 or fault in ("drip", "drip-headers")
    assert recovers(world) and len(delivered(stack)) == 4


@every_fault
def test_secrets_manager(world, fault):
    world.faults["secretsmanager"] = fault
    status, body = send("POST", "/search", {"query": "x"})
    assert status == 503 and "secret could not be read" in body["error"]["message"]
    body = classify(PAGE)
    assert (body["safety_check"], tiers(body)) == ("failed", WHOLE)
    assert recovers(world)


@every_fault
def test_mirror(world, stack, env, logs, fault):
    env(SIFT_OBSERVATIONS_URL=f"{world.url}/collect?token=mirror-secret")
    world.faults["mirror"] = fault
    assert tiers(search()) == WHOLE and len(delivered(stack)) == 4
    accepted = fault in ("rubbish", "error")  # any whole 2xx is the mirror's word that it has them
    assert len(lost(logs)) == (0 if accepted else 4) and "mirror-secret" not in str(logs())
    assert recovers(world)


def test_a_port_that_nothing_listens_on(llm, env):
    closed = f"http://127.0.0.1:{free_port()}"
    env(SIFT_SAFE_BROWSING_URL=closed, SIFT_LLM_BASE_URL=closed)
    body = search()
    assert body["safety_check"] == "failed"
    assert body["results"][0]["quality"]["reason"] == "Classification failed: no connection"


def test_the_last_keys_and_presets_outlive_an_outage(world, cli, later):
    cli("presets", "remove", "bbc.com")
    search()
    later(600)
    world.faults.update(dynamodb="500", secretsmanager="500")
    assert tiers(search()) == ["affiliate", "peer_reviewed", "ugc"]


@pytest.mark.parametrize(("times", "hits"), [(1, 2), (2, 0)])
@pytest.mark.parametrize("left", ["UnprocessedItems", "UnprocessedKeys"])
def test_what_a_batch_leaves_unprocessed_is_sent_once_more(world, left, times, hits):
    operation = "BatchWriteItem" if left == "UnprocessedItems" else "BatchGetItem"
    refusals = [True] * times

    def leave_all(call):
        if action(call) == operation and refusals and refusals.pop():
            return 200, {left: call.json["RequestItems"]}
        return None

    if left == "UnprocessedKeys":
        search()
    world.faults["dynamodb"] = leave_all
    if left == "UnprocessedItems":
        search()
    body = search()
    assert tiers(body) == WHOLE and body["stats"]["cache_hits"] == hits + 1


def test_lambdas_own_time_limit_shortens_the_deadline(llm, env):
    env(SIFT_DEADLINE_SECONDS=3000, SIFT_LLM_TIMEOUT_SECONDS=3000)
    llm.faults["llm"] = "hung"
    context = SimpleNamespace(get_remaining_time_in_millis=lambda: 2300)
    _, body = send("POST", "/classify", {"results": PAGE}, context=context)
    assert body["stats"]["llm_timeouts"] == 2


def test_an_unusable_database_and_an_unwritable_log_fail_no_search(llm, log_file, logs):
    log_file.mkdir(parents=True)
    (log_file.parent / "cache.db").mkdir()
    assert tiers(classify(PAGE)) == WHOLE
    assert "could not be cached" in json.dumps(logs()) and len(lost(logs)) == 4
