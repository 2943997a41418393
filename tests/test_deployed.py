"""The handlers and the operator's commands, on resources made from the template."""

import hashlib
import json
import re
from fnmatch import fnmatchcase
from urllib.parse import unquote

import boto3
import pytest

from sift.api import authorizer, refresh
from sift.api.handler import lambda_handler
from sift.errors import SiftError
from sift.judges.presets import seed
from tests.deployment import ACCOUNT, REGION, delivered, fill_secret
from tests.fakes.aws import action
from tests.fakes.brave import result
from tests.fakes.retractions import Sources
from tests.fakes.server import KEYS
from tests.support import EVENT_STATUSES, ROOT, classify, event, search, send
from tests.test_retractions import NOTICES, PMC, RECORDS, check, checker

METHOD_ARN = f"arn:aws:execute-api:{REGION}:{ACCOUNT}:api/v1/POST/search"


def needs(call):
    """The IAM action, the resource and the partition keys that a call is checked against."""
    here = f"arn:aws:{call.service}:{REGION}:{ACCOUNT}"
    if call.service == "bedrock":
        return "InvokeModel", f"{here}:inference-profile/{unquote(call.target.split('/')[2])}", []
    if call.service == "s3":
        resource = f"arn:aws:s3:::{call.target[1:].partition('?')[0]}"
        if prefix := call.params.get("prefix"):
            return "ListBucket", resource, prefix
        return f"{call.method.title()}Object", resource, []
    body = call.json
    if call.service == "dynamodb":
        table = body.get("TableName") or next(iter(body["RequestItems"]))
        keys = re.findall(r'pk": ?\{"S": ?"([^"]+)', call.body.decode())
        return action(call), f"{here}:table/{table}", keys
    return (
        action(call),
        body.get("SecretId") or f"{here}:deliverystream/{body['DeliveryStreamName']}",
        [],
    )


def granted_calls(stack, upstreams, module):
    """The AWS actions made so far, each checked against the function's policy."""
    made = set()
    for service in upstreams.calls.keys() - {"brave", "safety", "mirror"}:
        for call in upstreams.calls[service]:
            name, resource, keys = needs(call)
            assert any(allows(s, f"{service}:{name}", resource, keys) for s in stack.grants(module))
            made.add(name)
    return made


def allows(statement, name, resource, keys):
    def listed(value):
        return value if isinstance(value, list) else [value]

    conditions = statement.get("Condition", {}).values()
    patterns = [p for test in conditions for given in test.values() for p in listed(given)] or ["*"]
    return (
        name in listed(statement["Action"])
        and resource in listed(statement["Resource"])
        and all(any(fnmatchcase(key, pattern) for pattern in patterns) for key in keys)
    )


def run_seeder(upstreams, kind="Create"):
    ids = dict.fromkeys(("StackId", "RequestId", "LogicalResourceId"), "id")
    seed.lambda_handler({"RequestType": kind, "ResponseURL": f"{upstreams.url}/cfn", **ids}, None)
    return upstreams.calls["mirror"][-1].json["Status"]


def test_each_event_reaches_dynamodb_firehose_and_s3_with_granted_calls(stack, upstreams, web, env):
    env(SIFT_DAILY_SEARCHES=100, SIFT_DAILY_LLM_CALLS=100)
    names = {path.stem for path in (ROOT / "events").iterdir()} - {"env"}
    assert {n: lambda_handler(event(n), None)["statusCode"] for n in names} == EVENT_STATUSES
    again = json.loads(lambda_handler(event("search"), None)["body"])["stats"]
    assert (again["cache_hits"], again["llm_calls"]) == (10, 0)
    assert granted_calls(stack, upstreams, "api.handler") - {"ListBucket"} == set(
        "BatchGetItem BatchWriteItem Query UpdateItem".split()
        + "GetSecretValue PutRecordBatch InvokeModel".split()
    )
    assert len(upstreams.calls["secretsmanager"]) == 1
    assert [action(call) for call in upstreams.calls["dynamodb"]].count("Query") == 2
    records = [json.loads(line) for line in delivered(stack)]
    assert [r["caller"] for r in records if r["kind"] == "search"] == ["example-caller"] * 7
    assert not any("url" in record for record in records)
    table = stack.variables()["SIFT_TABLE"]
    expiry = next(t for n, t in stack.all("DynamoDB::Table").items() if n.lower() == table)
    items = boto3.client("dynamodb").scan(TableName=table)["Items"]
    assert all(expiry["TimeToLiveSpecification"]["AttributeName"] in item for item in items)


def test_the_largest_search_fits_firehoses_limits(stack, upstreams, env):
    env(SIFT_OBSERVATIONS="on", SIFT_JUDGE="embedded")
    classify(
        [result(f"https://a.example/{n}{'x' * 3000}", "語" * 300, "語" * 1000) for n in range(100)]
    )
    (call,) = upstreams.calls["firehose"]
    sizes = [len(record["Data"]) * 3 / 4 for record in call.json["Records"]]
    assert len(sizes) > 1 and max(sizes) <= 1000 * 1024 and sum(sizes) < 4 * 2**20
    assert len(delivered(stack)) == 101


@pytest.mark.parametrize("secret", [json.dumps(dict.fromkeys(KEYS, "")), "not-json"])
def test_an_unfilled_secret_is_a_clear_error_until_it_is_filled(stack, secret):
    fill_secret(stack, secret)
    status, body = send("POST", "/search", {"query": "x"})
    assert status == 503 and "fill" in body["error"]["message"]
    fill_secret(stack, json.dumps(KEYS))
    assert search()["safety_check"] == "ok"


@pytest.mark.parametrize(("secret", "state"), [(json.dumps(KEYS), "ok"), ("{", "failed")])
def test_an_unfilled_secret_is_not_remembered(stack, secret, state):
    fill_secret(stack, json.dumps(dict.fromkeys(KEYS, "")))
    assert classify(["https://a.example/"])["safety_check"] == "disabled"
    fill_secret(stack, secret)
    assert classify(["https://a.example/"])["safety_check"] == state


def test_a_changed_secret_is_in_use_after_five_minutes(stack, later):
    assert search()["safety_check"] == "ok"
    fill_secret(stack, json.dumps(KEYS | {"SAFE_BROWSING_API_KEY": ""}))
    later(200)
    assert search()["safety_check"] == "ok"
    later(101)
    assert search()["safety_check"] == "disabled"


def test_a_redeploy_replaces_shipped_presets_and_keeps_the_operators(
    stack, upstreams, cli, monkeypatch
):
    assert run_seeder(upstreams) == "SUCCESS"
    assert granted_calls(stack, upstreams, "judges.presets.seed") == {"PutItem"}
    cli("presets", "add", "mine.example", "journal", "--stack", "Sift")
    cli("presets", "remove", "bbc.com", "--stack", "Sift")
    monkeypatch.setattr(seed, "shipped_text", lambda: "[editorial]\nbbc.com new.example")
    assert run_seeder(upstreams, "Update") == run_seeder(upstreams, "Delete") == "SUCCESS"
    listed = cli("presets", "list", "--stack", "Sift", "--json").json
    assert {row["pattern"]: row["bucket"] for row in listed} == {
        "mine.example": "journal",
        "new.example": "editorial",
    }
    assert classify(["https://mine.example/", "https://new.example/"])["stats"]["preset_hits"] == 2
    upstreams.faults["dynamodb"] = (400, {"__type": "AccessDeniedException"})
    assert run_seeder(upstreams, "Update") == "FAILED"


def test_the_retraction_index_is_built_into_the_bucket_and_kept_in_memory(
    stack, upstreams, env, later
):
    sources, running, paper = Sources(upstreams, env, NOTICES, RECORDS), checker(), [f"{PMC}501"]
    assert check(["https://blog.example/"], using=running)[0] is None and not upstreams.calls
    assert check(paper, using=running) == ("disabled", [None])

    ids = dict.fromkeys(("StackId", "RequestId", "LogicalResourceId"), "id")
    created = {"RequestType": "Create", "ResponseURL": f"{upstreams.url}/cfn", **ids}
    refresh.lambda_handler(created, None)
    refresh.lambda_handler({"source": "aws.events"}, None)
    made = granted_calls(stack, upstreams, "api.refresh")
    assert made == {"ListBucket", "GetObject", "PutObject"}
    upstreams.calls.clear()
    sources.download = (200, b"<html>")
    with pytest.raises(SiftError, match="unchanged"):
        refresh.lambda_handler(created, None)
    refresh.lambda_handler(created | {"RequestType": "Delete"}, None)
    answers = [call.json["Status"] for call in upstreams.calls["mirror"] if call.method == "PUT"]
    assert answers == ["SUCCESS"] * 2

    upstreams.calls.clear()
    for _ in range(2):
        later(301)
        assert check(paper, using=running) == check(paper, using=running) == ("ok", ["retracted"])
    assert granted_calls(stack, upstreams, "api.handler") == {"ListBucket", "GetObject"}
    assert [needs(c)[0] for c in upstreams.calls["s3"]] == ["ListBucket", "GetObject", "ListBucket"]
    later(301)
    upstreams.faults["s3"] = "500"
    assert check(paper, using=running) == ("ok", ["retracted"])
    env(SIFT_DEADLINE_SECONDS=1)
    for fault in ("500", "hung", "refused"):
        upstreams.faults["s3"] = fault
        assert check(paper) == ("failed", [None])


def test_a_keys_life(stack, upstreams, cli, env):
    def authorize(header):
        return authorizer.lambda_handler(
            {"authorizationToken": header, "methodArn": METHOD_ARN}, None
        )

    env(**stack.variables("api.authorizer"))
    authorizer._dynamodb.cache_clear()
    token = cli("keys", "create", "team-a").out.strip()
    digest = hashlib.sha256(token.encode()).hexdigest()
    assert not any(token.encode() in c.body for calls in upstreams.calls.values() for c in calls)
    (plan,) = boto3.client("apigateway").get_usage_plans()["items"]
    (gateway_key,) = boto3.client("apigateway").get_usage_plan_keys(usagePlanId=plan["id"])["items"]
    assert gateway_key["value"] == digest
    assert cli("keys", "create", "team-a").code == cli("keys", "create", "a b").code == 2
    assert [key["caller"] for key in cli("keys", "list", "--json").json] == ["team-a"]

    upstreams.calls.clear()
    answer = authorize(f"bearer {token}")
    assert (answer["principalId"], answer["usageIdentifierKey"]) == ("team-a", digest)
    assert answer["policyDocument"]["Statement"][0]["Resource"].endswith(":api/v1/*")
    assert granted_calls(stack, upstreams, "api.authorizer") == {"GetItem"}

    refused = [token, f"Bearer {digest}", "Bearer ", f"Basic {token}"]
    for header in refused:
        with pytest.raises(Exception, match=r"^Unauthorized$"):
            authorize(header)
    assert cli("keys", "revoke", "team-a").code == 0
    with pytest.raises(Exception, match=r"^Unauthorized$"):
        authorize(f"Bearer {token}")
    assert boto3.client("apigateway").get_api_keys()["items"] == []


def test_a_missing_stack_is_a_clear_error(stack, cli):
    done = cli("keys", "list", "--stack", "Absent")
    assert done.code == 1 and "cdk deploy" in done.err
