"""What commit 3ae6e50 stored still works. released/README.md says how the files were made."""

import json
import shutil
import time
from datetime import datetime

import boto3
import pytest

from sift.api import authorizer
from tests.support import ROOT, classify, read_lines, search, tiers
from tests.test_deployed import METHOD_ARN

RELEASED = ROOT / "tests" / "released"
EVERY_DAY = ("--days", 36500)


def load(name):
    return json.loads((RELEASED / name).read_text())


@pytest.fixture
def a_day_later(later):
    """The clock stands a day after the verdicts were cached, so they never expire."""
    written = read_lines(RELEASED / "observations-on.jsonl")[0]["ts"]
    later(datetime.fromisoformat(written).timestamp() + 86400 - time.time())


def check_verdicts_and_presets(upstreams, cli):
    inputs = load("inputs.json")
    upstreams.brave.results = inputs["searched"]
    found, judged = search("kettles"), classify(inputs["classified"])
    assert tiers(found) == ["affiliate", "peer_reviewed", "peer_reviewed", "ugc"]
    assert tiers(judged) == ["content_farm", "vendor_primary"]
    assert (found["stats"]["preset_hits"], upstreams.calls["llm"]) == (1, [])
    edits = cli("presets", "list", "--mine", "--json").json
    assert {e["pattern"]: e["tier"] for e in edits} == {
        "bbc.com": None,
        "mine.example": "peer_reviewed",
    }


def test_the_local_database(llm, cli, env, tmp_path, a_day_later):
    shutil.copy(RELEASED / "sift.db", tmp_path)
    env(SIFT_DATA_DIR=tmp_path)
    check_verdicts_and_presets(llm, cli)


def test_the_tables_and_a_callers_key(stack, llm, cli, env, a_day_later):
    stored = load("dynamodb.json")
    for table, items in stored["tables"].items():
        for item in items:
            boto3.client("dynamodb").put_item(TableName=table, Item=item)
    env(POWERTOOLS_METRICS_DISABLED="true", **stack.variables("api.authorizer"))
    check_verdicts_and_presets(llm, cli)
    authorizer._dynamodb.cache_clear()
    event = {"authorizationToken": f"Bearer {stored['token']}", "methodArn": METHOD_ARN}
    assert authorizer.lambda_handler(event, None)["principalId"] == "team-a"
    assert [key["caller"] for key in cli("keys", "list", "--json").json] == ["team-a"]
    assert cli("keys", "revoke", "team-a").code == 0
    with pytest.raises(Exception, match=r"^Unauthorized$"):
        authorizer.lambda_handler(event, None)


@pytest.mark.parametrize("mode", ["on", "verdicts"])
def test_a_log_is_reported_as_it_was(cli, mode):
    log = RELEASED / f"observations-{mode}.jsonl"
    report, before = cli("report", "--log", log, *EVERY_DAY, "--json").json, load("report.json")
    assert report.keys() >= before.keys()
    for row in report["judge_health"]:  # that release counted presets as cached verdicts
        row["cache_hits"] += row["preset_hits"]
    for name in ("tier_mix", "callers", "judge_health"):
        # A query may gain columns, and the two logs' requests took different times.
        columns = [column for column in before[name][0] if not column.endswith(("_ms", "hit_rate"))]
        now, then = ([[row[c] for c in columns] for row in r[name]] for r in (report, before))
        assert now == then


def test_a_full_log_can_be_judged_again(llm, cli):
    report = cli("eval", RELEASED / "observations-on.jsonl", "--no-presets", "--json").json
    assert report["results"] == 6
    assert [mistake["url"] for mistake in report["mistakes"]] == ["https://mine.example/paper"]


def test_a_trained_model_gives_the_verdicts_that_it_gave(env):
    env(SIFT_EMBEDDED_MODEL=RELEASED / "model.bin")
    before = read_lines(RELEASED / "model-verdicts.jsonl")
    body = classify(before)
    assert tiers(body) == [row["tier"] for row in before]
    confidences = [found["quality"]["confidence"] for found in body["results"]]
    assert confidences == pytest.approx([row["confidence"] for row in before], abs=0.011)
