"""The life of one stack, from `cdk bootstrap` to `cdk destroy`. The tests run in this order."""

import asyncio
import gzip
import json
import time

import httpx2
import mcp
import pytest
from botocore.exceptions import ClientError
from mcp.client.streamable_http import streamable_http_client

from e2e.conftest import RETRACTED
from e2e.processes import timed
from e2e.stack import NAME, ON_STACK, Stack
from sift.manage.reports.catalog import saved_queries
from tests.fakes import brave
from tests.fakes.server import KEYS
from tests.review_client import Screen
from tests.support import actions, cautions, reviewing, statuses, tiers

MALWARE = "http://testsafebrowsing.appspot.com/s/malware.html"
PAGE = "http://independent_editorial.radon.example/guide"
CORRECTED = brave.result("https://ugc.corrected.example/page")


@pytest.fixture(scope="module")
def deployed(account, current):
    stack = Stack(account, current)
    with timed("cdk bootstrap"):
        stack.cdk("bootstrap")
    with timed("cdk deploy"):
        stack.deploy()
    return stack


@pytest.fixture(scope="module")
def key(deployed):
    return deployed.sift("keys", "create", "my-agent")


@pytest.fixture(scope="module")
def stack(deployed):
    deployed.fill_secret()
    return deployed


@pytest.fixture(scope="module")
def override(stack, key):
    """Added while the function is warm, and so holds an older copy of the overrides."""
    assert tiers(stack.post("classify", key, results=[CORRECTED])) == ["ugc"]
    stack.sift("overrides", "add", "corrected.example", "--tier", "affiliate", *ON_STACK)
    return time.monotonic()


def test_search_asks_for_the_secret_and_works_once_it_is_filled(deployed, key):
    early = deployed.request("POST", "search", key, json={"query": "radon"})
    assert early.status_code == 503 and "BRAVE_API_KEY" in early.json()["error"]["message"]
    deployed.fill_secret()
    assert deployed.post("search", key, query="radon")["safety_check"] == "ok"


def test_strangers_are_refused_and_health_is_open(stack):
    assert stack.request("GET", "health").status_code == 200
    for wrong in (None, "sift_" + "0" * 64):
        refusal = stack.request("POST", "search", wrong, json={"query": "radon"})
        assert (refusal.status_code, refusal.json()["error"]["code"]) == (401, "unauthorized")
        assert refusal.headers["www-authenticate"].startswith("Bearer")


def test_a_wrong_path_or_method_gets_sifts_own_error(stack, key):
    wrong = [("POST", "serch"), ("POST", "search/more"), ("GET", "search"), ("GET", "mcp")]
    replies = [stack.request(method, route, key) for method, route in wrong]
    assert [reply.status_code for reply in replies] == [404, 404, 405, 405]


def test_an_override_is_stored(stack, override):
    (stored,) = stack.sift("overrides", "list", *ON_STACK, "--json")
    assert (stored["subject"], stored["tier"]) == ("corrected.example", "affiliate")


def test_search_uses_the_secret_the_presets_the_judge_and_the_cache(stack, key, upstreams):
    wikipedia = brave.result("https://en.wikipedia.org/wiki/Radon")
    upstreams.brave.results = [wikipedia, *brave.pages("affiliate"), brave.result(MALWARE)]
    body = stack.post("search", key, query="radon")
    assert tiers(body)[:2] == ["independent_editorial", "affiliate"]
    assert (body["safety_check"], actions(body)[2]) == ("ok", "block")
    judged = len(upstreams.calls["llm"])
    assert tiers(stack.post("search", key, query="radon gas")) == tiers(body)
    assert len(upstreams.calls["llm"]) == judged


def test_read(stack, key, web):
    web.pages[PAGE] = "<title>Radon</title><p>" + "Radon is a gas that seeps into basements. " * 40
    body = stack.post("read", key, urls=[PAGE])
    assert statuses(body) == ["read"]
    assert "seeps into basements" in body["results"][0]["text"]


def test_verify_and_extract_reach_the_function(stack, key, web):
    url, sentence = "http://ugc.harbour.example/", "In 2024 the ferry carried 41,200 passengers."
    web.pages[url] = f"<p>{sentence}</p><p>" + "The harbour was open all year. " * 40
    claims = [{"claim": sentence.replace("41,200", "48,000"), "urls": [url]}]
    (checked,) = stack.post("verify", key, claims=claims)["claims"]
    assert checked["missing"] == ["48,000"] and sentence in str(checked["evidence"])
    (extracted,) = stack.post("tavily/extract", key, urls=[url])["results"]
    assert sentence in extracted["raw_content"]


def test_the_deployment_builds_the_retraction_index(stack, key):
    paper = brave.result(f"https://www.nature.com/doi/{RETRACTED}", "Tea and memory")
    assert "retracted" in cautions(stack.post("classify", key, results=[paper]))[0]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_mcp_client_can_search(stack, key, upstreams, mode):
    async def search():
        options = {"verify": stack.account.tls, "trust_env": False, "timeout": 60}
        async with httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {key}"}, **options
        ) as http:
            transport = streamable_http_client(f"{stack.url}/mcp", http_client=http)
            async with mcp.Client(transport, mode=mode) as client:
                return await client.call_tool("search_vectorized", {"query": "radon"})

    upstreams.brave.results = brave.pages("peer_reviewed", "ugc", start=10)
    assert tiers(asyncio.run(search()).structured_content) == ["peer_reviewed", "ugc"]


def test_doctor_finds_nothing_wrong(stack, key):
    stack.post("search", key, query="something to log")
    diagnoses = stack.doctor(key)
    assert {"keys", "brave", "judge", "retractions", "endpoint", "athena"} <= diagnoses.keys()
    assert [d for d in diagnoses.values() if d["status"] != "ok"] == []


def test_the_report_counts_a_callers_searches(stack):
    key = stack.sift("keys", "create", "counted")
    for query in ("one", "two"):
        stack.post("search", key, query=query)
    report = stack.sift("report", *ON_STACK, "--html", "report.html", "--json")
    assert report.keys() == saved_queries().keys()
    assert {row["caller"]: row["searches"] for row in report["callers"]}["counted"] == 2
    assert "counted" in (stack.account.folder / "report.html").read_text()


def test_the_review_page_shows_the_stacks_log_and_overrides(stack, key, upstreams, override):
    upstreams.brave.results = brave.pages("affiliate", "ugc", start=50)
    shop = httpx2.URL(upstreams.brave.results[0]["url"]).host
    stack.post("search", key, query="kettles")
    with reviewing(*ON_STACK, env=stack.account.variables) as url:
        home = Screen.at(url)
        assert shop in home.follow("kettles").text
        assert "corrected.example" in home.follow("Overrides").text
        assert home.follow("Sites").rows()


def test_explain_uses_the_stacks_overrides_keys_and_judge(stack, override, web):
    stages = stack.sift("explain", CORRECTED["url"], *ON_STACK, "--json")
    assert stages["verdict"].startswith("affiliate, decided by your override")
    assert stages["safety"] == "Not listed."
    web.pages[url := "http://ugc.explained.example/"] = "<p>" + "We tried it ourselves. " * 60
    stages = stack.sift("explain", url, "--read", *ON_STACK, "--json")
    assert stages["page"].startswith("Its status is read")
    assert stages["verdict"].startswith("ugc, decided by the LLM")


def test_eval_and_train_learn_from_the_stacks_log_and_overrides(stack, key, upstreams, override):
    for batch in range(4):
        upstreams.brave.results = brave.pages(*["ugc", "affiliate"] * 10, start=100 + 20 * batch)
        stack.post("search", key, query=f"batch {batch}", max_results=20)
    log = download_log(stack)
    assert stack.sift("eval", *log, *ON_STACK, "--json")["corrections"] == 1
    assert stack.sift("train", *log, *ON_STACK, "--json")["corrections"] == 1
    assert (stack.account.folder / "model.bin").stat().st_size


def test_a_running_function_obeys_the_override_within_a_minute(stack, key, override):
    while True:
        asked = time.monotonic()
        if tiers(stack.post("classify", key, results=[CORRECTED])) == ["affiliate"]:
            return
        assert asked - override < 60
        time.sleep(1)


def test_a_revoked_key_is_refused(stack, key):
    used, unused = (stack.sift("keys", "create", name) for name in ("used", "unused"))
    stack.post("search", used, query="radon")
    for name in ("used", "unused"):
        stack.sift("keys", "revoke", name)
    # The gateway still remembers that the authorizer let the first in, but its usage key is gone.
    replies = [stack.request("POST", "search", k, json={"query": "radon"}) for k in (used, unused)]
    assert [reply.status_code for reply in replies] == [403, 401]
    stack.post("search", key, query="radon")


def test_destroy_removes_the_api_and_keeps_the_data(stack, key):
    client, bucket = stack.account.client, stack.outputs["Bucket"]
    stack.post("search", key, query="radon")
    stack.cdk("destroy", "--force")
    with pytest.raises(ClientError, match="does not exist"):
        client("cloudformation").describe_stacks(StackName=NAME)
    assert client("apigateway").get_rest_apis()["items"] == []
    assert client("lambda").list_functions()["Functions"] == []
    for table in ("Table", "KeysTable"):
        assert client("dynamodb").scan(TableName=stack.outputs[table])["Count"]
    assert client("s3").list_objects_v2(Bucket=bucket, Prefix="observations/")["KeyCount"]
    secret = client("secretsmanager").get_secret_value(SecretId=stack.outputs["Secret"])
    assert json.loads(secret["SecretString"]) == KEYS


def download_log(stack):
    """The log's files, compressed as the real Firehose would have left them."""
    s3, bucket = stack.account.client("s3"), stack.outputs["Bucket"]
    files = []
    for found in s3.list_objects_v2(Bucket=bucket, Prefix="observations/")["Contents"]:
        files.append(file := stack.account.folder / f"log-{len(files)}.gz")
        body = s3.get_object(Bucket=bucket, Key=found["Key"])["Body"].read()
        file.write_bytes(gzip.compress(body))
    return files
