"""What cannot be tried without AWS is asserted on the synthesized template."""

import json
import subprocess
import sys
from functools import reduce
from pathlib import Path
from types import SimpleNamespace

import pytest

from infra.config import Config
from sift.api.cors import EXPOSED_HEADERS
from sift.api.oauth.resource import METADATA_PATHS
from sift.api.paths import METHODS, OPEN_ROUTES
from sift.api.telemetry import NAMESPACE
from sift.manage.reports.catalog import saved_queries
from sift.retractions import INDEX_NAME
from sift.settings import VARIABLE_NAMES
from tests.deployment import guards
from tests.support import classify, search, send


@pytest.fixture
def every_mode(template, with_cognito, customised):
    return template, with_cognito, customised


@pytest.mark.slow
def test_cfn_lint_passes(every_mode):
    # CDK itself causes both: a DependsOn that a Ref implies, and an unused mapping.
    lint = [Path(sys.executable).with_name("cfn-lint"), "-i", "W3005", "W7001", "-t"]
    done = subprocess.run([*lint, *(t.path for t in every_mode)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_every_route_exists_and_none_that_spends_is_open(template):
    guarded = guards(template)
    routes = {(method, path) for path, method in METHODS.items()}
    named = {(method, path) for method, path in guarded if method != "ANY"}
    assert named == routes | {("GET", "/mcp"), ("DELETE", "/mcp")}
    open_routes = {route for route, guard in guarded.items() if guard != ("CUSTOM", True)}
    assert open_routes == {("GET", "/health"), ("GET", "/openapi.json")}


def test_a_wrong_path_or_method_reaches_the_handler(template):
    guarded = guards(template)
    paths = {path for _, path in guarded} | {"", "/tavily", "/{proxy+}"}
    assert {path for method, path in guarded if method == "ANY"} == paths
    for method in template.all("ApiGateway::Method").values():
        assert "siftfunction" in method["Integration"]["Uri"]
    for path in ("/", "/tavily", "/serach", "/search/more"):
        status, body = send("POST", path, {"query": "x"})
        assert (status, body["error"]["code"]) == (404, "not_found")
    assert send("PUT", "/search", {})[1]["error"]["code"] == "method_not_allowed"


def test_synthesis_leaves_the_cdk_command_nothing_to_warn_of(template):
    custom = template.all("CloudFormation::CustomResource").values()
    assert custom and all("ServiceTimeout" in resource for resource in custom)
    artifacts = json.loads(template.path.with_name("manifest.json").read_text())["artifacts"]
    undecided = [
        name
        for name, flag in artifacts["aws-cdk-lib/feature-flag-report"]["properties"][
            "flags"
        ].items()
        if "userValue" not in flag
        and flag.get("unconfiguredBehavesLike", {}).get("v2", False) != flag["recommendedValue"]
    ]
    assert not undecided, "add them to infra/feature_flags.json"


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
        assert body["detail"] == {"error": body["error"]["message"]}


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


def key_schema(*names):
    return {
        "KeySchema": [
            {"AttributeName": name, "KeyType": kind}
            for name, kind in zip(names, ("HASH", "RANGE"), strict=False)
        ],
        "AttributeDefinitions": [{"AttributeName": name, "AttributeType": "S"} for name in names],
    }


# As commit 3ae6e50 deployed them. CloudFormation replaces a resource whose logical id changes,
# or one of these properties, and its data or the URL is then lost. A property that must stay unset
# is None. A new placeholder would be written over the operator's keys.
PLACEHOLDER = '{"BRAVE_API_KEY": "", "SAFE_BROWSING_API_KEY": "", "SIFT_LLM_API_KEY": ""}'
TABLE = {"TableName": None, "LocalSecondaryIndexes": None, "ImportSourceSpecification": None}
CATALOG = {"CatalogId": {"Ref": "AWS::AccountId"}}
LOG_GROUP = ("Logs::LogGroup", {"LogGroupName": None, "LogGroupClass": None})
DEPLOYED = {
    "StorageTableB43FDCE7": ("DynamoDB::Table", TABLE | key_schema("pk", "sk")),
    "StorageKeys12664C02": ("DynamoDB::Table", TABLE | key_schema("key_hash")),
    "StorageProviderKeys85C0C557": (
        "SecretsManager::Secret",
        {"Name": None, "SecretString": PLACEHOLDER, "GenerateSecretString": None},
    ),
    "ObservationsBucket42155A40": ("S3::Bucket", {"BucketName": None}),
    "ObservationsStreamC4D2D80B": (
        "KinesisFirehose::DeliveryStream",
        {"DeliveryStreamName": None, "DeliveryStreamType": "DirectPut"},
    ),
    "AnalyticsDatabase9D7E58B6": (
        "Glue::Database",
        CATALOG | {"DatabaseName": None, "DatabaseInput.Name": "sift"},
    ),
    "AnalyticsTable7668BE74": (
        "Glue::Table",
        CATALOG
        | {"DatabaseName": {"Ref": "AnalyticsDatabase9D7E58B6"}, "TableInput.Name": "observations"},
    ),
    "AnalyticsWorkgroup6A4A8884": ("Athena::WorkGroup", {"Name": "Sift"}),
    "ObservationsDeliveryErrors540B8C1C": LOG_GROUP,
    "FunctionsSearchLogs8D64AE9F": LOG_GROUP,
    "FunctionsAuthorizerLogsAFE6D4FC": LOG_GROUP,
    "FunctionsSeederLogs3BF4D372": LOG_GROUP,
    "GatewayAccessE0CD124E": LOG_GROUP,
    "GatewayApi4EDF2151": ("ApiGateway::RestApi", {}),
    "GatewayApiDeploymentStagev14B045721": (
        "ApiGateway::Stage",
        {"RestApiId": {"Ref": "GatewayApi4EDF2151"}, "StageName": "v1"},
    ),
    "GatewayApiPlan7236164F": ("ApiGateway::UsagePlan", {}),
}


@pytest.mark.parametrize("logical_id", DEPLOYED)
def test_an_upgrade_replaces_nothing_that_holds_data_or_the_url(every_mode, logical_id):
    kind, frozen = DEPLOYED[logical_id]
    for resource in (template.resources[logical_id] for template in every_mode):
        found = {path: reduce(dict.get, path.split("."), resource["Properties"]) for path in frozen}
        assert (resource["Type"], found) == (f"AWS::{kind}", frozen)


def test_each_function_reaches_only_its_own_part_of_the_table(template):
    def reach(module):
        statements = [s for s in template.grants(module) if "dynamodb:" in str(s["Action"])]
        return [(s["Action"], s.get("Condition")) for s in statements]

    def only(*partitions):
        return {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": list(partitions)}}

    assert reach("api.handler") == [
        (["dynamodb:BatchGetItem", "dynamodb:BatchWriteItem"], only("verdict#*")),
        ("dynamodb:Query", only("presets", "overrides*")),
        ("dynamodb:UpdateItem", only("counter#*")),
    ]
    assert reach("judges.presets.seed") == [("dynamodb:PutItem", only("presets"))]


def test_the_retraction_index_is_rebuilt_daily_and_only_its_function_writes_it(template):
    def reach(module):
        statements = [s for s in template.grants(module) if "s3:" in str(s["Action"])]
        return [
            (s["Action"], s["Resource"].partition("/")[2], s.get("Condition")) for s in statements
        ]

    listing = ("s3:ListBucket", "", {"StringEquals": {"s3:prefix": INDEX_NAME}})
    assert reach("api.handler") == [("s3:GetObject", INDEX_NAME, None), listing]
    assert reach("api.refresh") == [(["s3:GetObject", "s3:PutObject"], INDEX_NAME, None), listing]
    rule = template.one("Events::Rule")
    assert rule["ScheduleExpression"].endswith("* * ? *)") and "refresher" in str(rule["Targets"])
    for kind in ("CloudFormation::CustomResource", "CloudWatch::Alarm"):
        assert "functionsrefresher" in json.dumps(template.all(kind))
    rules = template.one("S3::Bucket")["LifecycleConfiguration"]["Rules"]
    assert not any(INDEX_NAME.startswith(r["Prefix"]) for r in rules if "ExpirationInDays" in r)
    assert (template.asset / "botocore" / "data" / "s3").is_dir()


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
    assert watched and watched <= emitted


@pytest.mark.parametrize("judge", ["llm", "cascade"])
def test_the_judges_alarm_holds_while_the_judge_is_down(stack, upstreams, env, capsys, judge):
    (alarm,) = (a for name, a in stack.all("CloudWatch::Alarm").items() if "Judge" in name)

    def watched():
        stats = classify([f"https://a.example/sponsored/{n}" for n in range(10)])["stats"]
        (line,) = (line for line in capsys.readouterr().out.splitlines() if "_aws" in line)
        return stats["llm_calls"], json.loads(line)[alarm["MetricName"]][0] >= alarm["Threshold"]

    env(SIFT_JUDGE=judge)
    upstreams.faults["bedrock"] = "500"
    assert [watched() for _ in range(4)] == [(10, True)] * 3 + [(1, True)]
    del upstreams.faults["bedrock"]
    assert watched() == (10, False)


def test_athena_gets_only_what_its_guide_documents(template):
    storage = template.one("Glue::Table")["TableInput"]["StorageDescriptor"]
    serde = storage["SerdeInfo"]["SerializationLibrary"]
    assert serde == "org.apache.hive.hcatalog.data.JsonSerDe"
    assert not [q.name for q in saved_queries().values() if "WINDOW" in q.sql.upper().split()]


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"SIFT_OBSERVATIONS": "off"}, "context settings of their own"),
        ({"BRAVE_API_KEY": "key"}, "Keys go in the secret"),
        ({"SIFT_LLM_CONCURRENCY": "500"}, "SIFT_LLM_CONCURRENCY should be"),
    ],
)
def test_a_bad_variable_stops_the_deployment(variables, words):
    app = SimpleNamespace(node=SimpleNamespace(try_get_context={"environment": variables}.get))
    with pytest.raises(SystemExit, match=words):
        Config.from_context(app)


def test_listed_origins_get_throttled_preflights_and_can_read_the_gateways_errors(
    with_cognito, customised
):
    preflights = {("OPTIONS", path): ("NONE", None) for path in (*METHODS, *METADATA_PATHS)}
    assert guards(customised) == guards(with_cognito) | preflights
    throttled = {
        (setting["HttpMethod"], setting["ResourcePath"][1:].replace("~1", "/"))
        for setting in customised.one("ApiGateway::Stage")["MethodSettings"]
        if setting.get("ThrottlingRateLimit")
    }
    assert throttled == {*preflights, *(("GET", path) for path in (*OPEN_ROUTES, *METADATA_PATHS))}
    for name, error in customised.all("ApiGateway::GatewayResponse").items():
        before = with_cognito.all("ApiGateway::GatewayResponse")[name].get("ResponseParameters", {})
        own = {header: error["ResponseParameters"][header] for header in before}
        assert error["ResponseParameters"] == own | {
            "gatewayresponse.header.Access-Control-Allow-Origin": "'https://a.example'",
            "gatewayresponse.header.Access-Control-Expose-Headers": f"'{EXPOSED_HEADERS}'",
            "gatewayresponse.header.Vary": "'Origin'",
        }


def test_context_settings_reach_the_stack(customised):
    template, variables = customised, customised.variables()
    assert template.function("api.handler")["Architectures"] == ["arm64"]
    assert list(template.asset.glob("pydantic_core/*aarch64*.so"))
    assert (template.asset / variables["SIFT_LLM_PROMPT"].removeprefix("/var/task/")).exists()
    assert variables["SIFT_OBSERVATIONS"] == "on"
    assert variables["SIFT_LLM_MODEL"] == "eu.amazon.nova-lite-v1:0"
    assert (template.asset / "sift" / "own-model.pages.bin").read_text() == "mine.pages.bin"
    assert (variables["SIFT_ENGINES"], variables["SIFT_PAGES"]) == ("tavily,brave", "off")
    assert template.one("ApiGateway::UsagePlan")["Quota"]["Limit"] == 7
    assert not variables["SIFT_BUCKET"] and not template.all("Events::Rule")
    assert "s3:" not in json.dumps(template.grants("api.handler"))
    assert "foundation-model/amazon.nova-lite-v1:0" in json.dumps(template.grants("api.handler"))
