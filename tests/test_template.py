"""What cannot be tried without AWS is asserted on the synthesized template."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from sift.admin.reports.catalog import saved_queries
from sift.api.routes import METHODS
from sift.api.telemetry import NAMESPACE
from sift.settings import VARIABLE_NAMES
from tests.deployment import synthesize
from tests.support import require, search, send


def test_cfn_lint_passes(template):
    # CDK itself causes both: a DependsOn that a Ref implies, and an unused mapping.
    lint = [Path(sys.executable).with_name("cfn-lint"), "-i", "W3005", "W7001", "-t", template.path]
    done = subprocess.run(lint, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_every_route_exists_and_none_that_spends_is_open(template):
    paths = {
        n.lower(): f"/{r['PathPart']}" for n, r in template.all("ApiGateway::Resource").items()
    }
    guarded = {
        (m["HttpMethod"], paths[m["ResourceId"]]): (m["AuthorizationType"], m.get("ApiKeyRequired"))
        for m in template.all("ApiGateway::Method").values()
    }
    routes = {(method, path) for path, method in METHODS.items()}
    assert guarded.keys() == routes | {("GET", "/mcp"), ("DELETE", "/mcp")}
    open_routes = {path for (_, path), guard in guarded.items() if guard != ("CUSTOM", True)}
    assert open_routes == {"/health", "/openapi.json"}


def test_the_gateway(template):
    api, stage = template.one("ApiGateway::RestApi"), template.one("ApiGateway::Stage")
    assert (api["ApiKeySourceType"], api["EndpointConfiguration"]["Types"]) == (
        "AUTHORIZER",
        ["REGIONAL"],
    )
    assert "apiKey" not in stage["AccessLogSetting"]["Format"]
    assert not any(setting["DataTraceEnabled"] for setting in stage["MethodSettings"])
    assert template.one("ApiGateway::UsagePlan").keys() >= {"ApiStages", "Quota", "Throttle"}
    assert template.one("ApiGateway::Authorizer")["AuthorizerResultTtlInSeconds"] == 60
    errors = {r["ResponseType"]: r for r in template.all("ApiGateway::GatewayResponse").values()}
    challenge = errors["UNAUTHORIZED"]["ResponseParameters"]
    assert challenge == {"gatewayresponse.header.WWW-Authenticate": "'Bearer realm=\"sift\"'"}
    for response in errors.values():
        body = json.loads(response["ResponseTemplates"]["application/json"])
        assert body["error"].keys() == {"code", "message"}


def test_the_search_function_declares_every_variable_and_cannot_reach_the_hashes(template):
    assert template.variables().keys() >= set(VARIABLE_NAMES)
    keys_table = template.variables("api.authorizer")["SIFT_KEYS_TABLE"]
    grants = template.grants("api.handler")
    assert keys_table not in json.dumps(grants)
    assert not any(s["Resource"] == "*" or "*" in str(s["Action"]) for s in grants)


def test_stored_data_is_retained(template):
    stored = ("AWS::DynamoDB::Table", "AWS::S3::Bucket", "AWS::SecretsManager::Secret")
    policies = [r["DeletionPolicy"] for r in template.resources.values() if r["Type"] in stored]
    assert policies == ["Retain"] * 4


def test_athena_looks_where_firehose_writes(template):
    target = template.one("KinesisFirehose::DeliveryStream")["ExtendedS3DestinationConfiguration"]
    table = template.one("Glue::Table")["TableInput"]["Parameters"]
    prefix = target["Prefix"].replace(f"!{{timestamp:{table['projection.dt.format']}}}", "${dt}")
    assert (
        table["storage.location.template"] == f"s3://{target['BucketARN'].split(':')[-1]}/{prefix}"
    )
    assert not target["ErrorOutputPrefix"].startswith(prefix.split("/")[0])
    saved = {q["Name"]: q["QueryString"] for q in template.all("Athena::NamedQuery").values()}
    assert saved == {query.name: query.sql for query in saved_queries().values()}
    assert all(sql.count("?") == 1 and "dt >= ?" in sql for sql in saved.values())


def test_each_alarm_watches_a_metric_that_the_handler_emits(stack, upstreams, capsys):
    search()
    upstreams.faults["brave"] = "500"
    send("POST", "/search", {"query": "x"})
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines() if "_aws" in line]
    emitted = {
        (group["Namespace"], metric["Name"], line["service"])
        for line in lines
        for group in line["_aws"]["CloudWatchMetrics"]
        for metric in group["Metrics"]
    }
    watched = {
        (alarm["Namespace"], alarm["MetricName"], alarm["Dimensions"][0]["Value"])
        for alarm in stack.all("CloudWatch::Alarm").values()
        if alarm["Namespace"] == NAMESPACE
    }
    assert len(watched) == 4 and watched <= emitted


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"SIFT_OBSERVATIONS": "off"}, "context settings of their own"),
        ({"BRAVE_API_KEY": "key"}, "Keys go in the secret"),
        ({"SIFT_LLM_CONCURRENCY": "500"}, "SIFT_LLM_CONCURRENCY should be"),
    ],
)
def test_a_bad_variable_stops_the_deployment(tmp_path, capfd, variables, words):
    require("node")
    with pytest.raises(subprocess.CalledProcessError):
        synthesize(tmp_path, environment=variables)
    assert words in capfd.readouterr().err


def test_context_settings_reach_the_stack(tmp_path):
    require("node")
    (prompt := tmp_path / "prompt.txt").write_text("Judge it.")
    own = {"model": "eu.amazon.nova-lite-v1:0", "llm_prompt": str(prompt), "monthly_quota": "7"}
    template = synthesize(tmp_path / "out", architecture="arm64", observations="on", **own)
    variables = template.variables()
    assert template.function("api.handler")["Architectures"] == ["arm64"]
    assert list(template.asset.glob("pydantic_core/*aarch64*.so"))
    assert (template.asset / variables["SIFT_LLM_PROMPT"].removeprefix("/var/task/")).exists()
    assert (variables["SIFT_OBSERVATIONS"], variables["SIFT_LLM_MODEL"]) == ("on", own["model"])
    assert template.one("ApiGateway::UsagePlan")["Quota"]["Limit"] == 7
    assert "foundation-model/amazon.nova-lite-v1:0" in json.dumps(template.grants("api.handler"))
