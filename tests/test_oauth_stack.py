"""What the OAuth and domain settings add to the stack, and enrolling people through Cognito."""

import json

import boto3
import pytest

from sift.api.oauth.discovery import is_secure
from sift.api.oauth.resource import METADATA_PATHS, Resource
from tests import deployment
from tests.deployment import guards
from tests.fakes.aws import action, reset_moto
from tests.support import ROOT
from tests.test_context import configured

POOL = "GatewayCognitoPoolA3B0C8D0"  # a new logical id would make a new, empty pool
CERTIFICATE = "arn:aws:acm:us-east-1:123456789012:certificate/1-2"


def named(with_cognito):
    """With the values that AWS would give its parts."""
    template = with_cognito.replacing({})
    (front,), (server,) = map(
        template.all, ("CloudFront::Distribution", "Cognito::UserPoolResourceServer")
    )
    template.ids[front, "DomainName"] = "front.example"
    template.ids[POOL, "ProviderURL"] = "https://pool.example/id"
    template.ids[server] = template.one("Cognito::UserPoolResourceServer")["Identifier"]
    return template


def test_the_default_stack_has_no_trace_of_oauth(template):
    text = json.dumps([[r["Type"], r.get("Properties")] for r in template.resources.values()])
    for word in ("oauth", "cognito", "cloudfront", "domainname", "access_denied", "sign in"):
        assert word not in (text + json.dumps(template.outputs)).lower()


def test_each_mode_tells_the_functions_the_clients_and_the_operator_the_same(
    with_cognito, customised
):
    front, own = "https://front.example/mcp", "https://sift.example/mcp"
    for template, resource in (
        (named(with_cognito), Resource("https://pool.example/id", front, f"{front}/search", front)),
        (customised, Resource("https://login.example/", own, "search", own)),
    ):
        for module in ("api.authorizer", "api.handler"):
            assert Resource.from_variables(template.variables(module)) == resource
        outputs = template.resolve(template.outputs)
        assert [outputs[key]["Value"] for key in ("Issuer", "McpUrl")] == list(resource[:2])
        errors = template.all("ApiGateway::GatewayResponse").values()
        header = "gatewayresponse.header.WWW-Authenticate"
        challenges = {
            error["StatusCode"]: error["ResponseParameters"][header]
            for error in errors
            if header in error.get("ResponseParameters", {})
        }
        assert challenges == {"401": f"'{resource.challenge()}'"}
        report = json.loads(template.path.with_name("validation-report.json").read_text())
        assert not any(plugin["violations"] for plugin in report["pluginReports"])


def test_oauth_opens_only_the_metadata(template, with_cognito):
    added = dict(guards(with_cognito).items() - guards(template).items())
    opened = {route for route, guard in added.items() if guard != ("CUSTOM", True)}
    assert opened == {("GET", path) for path in METADATA_PATHS}
    assert with_cognito.grants("api.authorizer") == template.grants("api.authorizer")


def test_the_pool_is_kept_closed_and_gives_tokens_only_for_sift(with_cognito):
    template = named(with_cognito)
    assert template.resources[POOL]["DeletionPolicy"] == "Retain"
    pool, client = template.one("Cognito::UserPool"), template.one("Cognito::UserPoolClient")
    assert pool["AdminCreateUserConfig"]["AllowAdminCreateUserOnly"]
    assert pool["UsernameAttributes"] == ["email"] and "DcrConfiguration" not in pool
    assert (client["AllowedOAuthFlows"], client["GenerateSecret"]) == (["code"], False)
    assert client["AllowedOAuthScopes"] == ["https://front.example/mcp/search"]
    assert "https://app.example/callback" in client["CallbackURLs"]
    assert template.one("Cognito::UserPoolDomain")["ManagedLoginVersion"] == 2
    for kind in ("CIMDPolicy", "ManagedLoginBranding"):
        assert "poolclient" in template.one(f"Cognito::{kind}")["ClientId"]


def test_the_api_is_at_the_root_of_cloudfront_or_of_the_operators_domain(with_cognito, customised):
    front = with_cognito.one("CloudFront::Distribution")["DistributionConfig"]
    assert front["Origins"][0]["OriginPath"] == "/v1"
    behaviour = front["DefaultCacheBehavior"]
    assert "POST" in behaviour["AllowedMethods"]
    assert behaviour["CachePolicyId"] == "4135ea2d-6df8-44a3-9df3-4b5a84be39ad"  # CachingDisabled
    assert customised.one("ApiGateway::DomainName")["DomainName"] == "sift.example"
    mapping = customised.one("ApiGateway::BasePathMapping")
    assert "stagev1" in mapping["Stage"] and "BasePath" not in mapping
    assert "DomainTarget" in customised.outputs
    assert not customised.all("CloudFront::Distribution") | customised.all("Cognito::UserPool")


@pytest.mark.parametrize(
    ("context", "words"),
    [
        ({"oauth": "on"}, "oauth must be off, cognito, or"),
        ({"oauth": "http://login.example"}, "https:// URL"),
        ({"oauth": "https://login.example/.well-known/openid-configuration"}, "without the"),
        ({"oauth": "https://login.example", "oauth_scope": 'a" b'}, "one scope"),
        ({"oauth": "cognito", "oauth_audience": "sift"}, "only with an issuer's URL"),
        ({"oauth_callbacks": "https://a.example/"}, "only with oauth=cognito"),
        ({"oauth": "cognito", "oauth_callbacks": "http://localhost.example/"}, "only for localh"),
        ({"domain": "sift.example"}, "both domain and certificate_arn"),
        ({"domain": "sift.example/mcp", "certificate_arn": CERTIFICATE}, "with no path"),
        ({"domain": "sift.example", "certificate_arn": "1-2"}, "must be the ARN"),
    ],
)
def test_a_bad_setting_stops_the_deployment(context, words):
    with pytest.raises(SystemExit, match=words):
        configured(**context)


def test_settings_are_taken_as_people_type_them():
    config = configured(
        oauth="Cognito", domain="https://Sift.Example/", certificate_arn=CERTIFICATE
    )
    assert (config.oauth, config.domain) == ("cognito", "sift.example")


def test_signing_keys_are_never_fetched_in_the_clear():
    assert is_secure("https://login.example/keys") and is_secure("http://127.0.0.1:8/keys")
    for url in ("http://login.example/", "http://localhost.example/", "http://localhost@a.example"):
        assert not is_secure(url)


def test_a_stack_without_oauth_says_how_to_turn_it_on(stack, cli):
    for command in (["enrol", "ana@example.com"], ["waiting"]):
        done = cli("keys", *command)
        assert done.code == 1 and "takes keys only" in done.err


@pytest.fixture
def pool(with_cognito, upstreams):
    template = named(with_cognito)
    reset_moto()
    usernames = template.one("Cognito::UserPool")["UsernameAttributes"]
    made = boto3.client("cognito-idp").create_user_pool(PoolName="p", UsernameAttributes=usernames)
    template.ids[POOL] = made["UserPool"]["Id"]
    deployment.deploy(template)
    # moto would answer an invitation by making a second user.
    upstreams.faults["cognito-idp"] = lambda call: (200, {}) if is_invitation(call) else None
    return {"UserPoolId": made["UserPool"]["Id"]}


def is_invitation(call):
    return action(call) == "AdminCreateUser" and call.json["MessageAction"] == "RESEND"


def test_enrolling_invites_a_newcomer_and_not_someone_who_has_a_password(pool, upstreams, cli):
    cognito = boto3.client("cognito-idp")
    assert "temporary password to ana@example.com" in cli("keys", "enrol", "ana@example.com").out
    (user,) = cognito.list_users(**pool)["Users"]
    attributes = {attribute["Name"]: attribute["Value"] for attribute in user["Attributes"]}
    (row,) = cli("keys", "list", "--json").json
    assert (row["issuer"], row["subject"]) == ("https://pool.example/id", attributes["sub"])

    cli("keys", "revoke", "ana@example.com")
    cognito.admin_set_user_password(
        **pool, Username="ana@example.com", Password="Long-enough-1", Permanent=True
    )
    again = cli("keys", "enrol", "ana", "--email", "ana@example.com", "--json").json
    assert again == {"caller": "ana", "url": "https://front.example/mcp", "invited": False}
    assert sum(map(is_invitation, upstreams.calls["cognito-idp"])) == 1

    for arguments in (["ben"], ["ana", "--email", "ben@example.com"]):
        assert cli("keys", "enrol", *arguments).code == 2
    assert len(cognito.list_users(**pool)["Users"]) == 1


def test_an_enrolment_whose_invitation_fails_can_be_run_again(pool, upstreams, cli):
    spent = (400, {"__type": "CodeDeliveryFailureException"})
    upstreams.faults["cognito-idp"] = lambda call: spent if is_invitation(call) else None
    assert "CodeDeliveryFailure" in cli("keys", "enrol", "ana@example.com").err
    del upstreams.faults["cognito-idp"]
    assert cli("keys", "enrol", "ana@example.com", "--json").json["invited"]


def test_the_manual_says_how_long_a_sign_in_lasts(with_cognito):
    days = with_cognito.one("Cognito::UserPoolClient")["RefreshTokenValidity"] // (24 * 60)
    assert f"again after {days} days" in (ROOT / "docs/guides/deployment.md").read_text("utf-8")
