"""Signing in: a real issuer and the official client, through the real authorizer and handler."""

import asyncio
import base64
import hashlib
import json
import subprocess
import sys
import time
from types import SimpleNamespace
from unittest.mock import Mock

import boto3
import httpx
import mcp
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp.client.oauth import BrowserAuth, RegisteredClient, ServerSettings

from sift.api import authorizer
from sift.api.oauth import tokens
from sift.api.oauth.people import person_hash
from sift.api.oauth.resource import METADATA_PATHS, Resource
from sift.doctor.oauth import check_oauth
from sift.transport.http import Http, HttpResponse
from tests import deployment
from tests.fakes.aws import reset_moto
from tests.fakes.gateway import STAGE_ARN, Gateway
from tests.fakes.issuer import CLIENT_DOCUMENT, Issuer, Person, as_jwk, new_key
from tests.fakes.server import Upstreams
from tests.support import send
from tests.test_deployed import granted_calls
from tests.test_mcp import message

STRANGERS_KEY = new_key("RS256")


@pytest.fixture(scope="module")
def issuer():
    with Issuer().running() as running:
        yield running


@pytest.fixture
def site(customised, issuer, upstreams, env, cli):
    """A stack with an issuer of its own, moved to loopback. Ana, whose subject is a-1, is in."""
    moved = {"https://login.example/": issuer.url, "https://sift.example": upstreams.url}
    template = customised.replacing(moved)
    reset_moto()
    deployment.deploy(template)
    env(**template.variables("api.authorizer"), POWERTOOLS_METRICS_DISABLED="true")
    authorizer._dynamodb.cache_clear()
    tokens.issuer_keys.cache_clear()
    upstreams.faults["mirror"] = gateway = Gateway(template)
    assert cli("keys", "enrol", "ana", "--subject", "a-1").code == 0
    url = f"{upstreams.url}/mcp"

    def token(**changes):
        return issuer.token(**{"sub": "a-1", "aud": url} | changes)

    def call(bearer, route="mcp", body=None):
        headers = {"Authorization": f"Bearer {bearer}"}
        return httpx.post(f"{upstreams.url}/{route}", json=body or message("ping"), headers=headers)

    return SimpleNamespace(template=template, gateway=gateway, url=url, token=token, call=call)


@pytest.fixture
def refused(capsys):
    """A function that gives the lines that the authorizer has logged since it was last called."""
    return lambda: [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def authorize(header):
    event = {"authorizationToken": header, "methodArn": f"{STAGE_ARN}/POST/mcp"}
    return authorizer.lambda_handler(event, None)


@pytest.mark.parametrize("registration", ["typed-in", "dynamic", "metadata_document"])
def test_the_official_client_signs_in_and_searches(site, issuer, log_file, registration):
    how = {"client_registration": registration}
    if registration == "typed-in":
        how = {"client": RegisteredClient(issuer=issuer.url, client_id="typed-in")}
    callback = {"redirect_uri": "http://127.0.0.1:0/callback", "allow_fixed_redirect_uri": True}
    auth = BrowserAuth(
        "An assistant",
        open_url=(person := Person("a-1")),
        client_metadata_url=CLIENT_DOCUMENT["client_id"],
        server_settings={site.url: ServerSettings(**how, **callback)},
    )

    async def use():
        async with mcp.Client(site.url, auth=auth) as client:
            return await client.call_tool("search_vectorized", {"query": "radon"})

    assert asyncio.run(use()).structured_content["results"]
    assert person.visits == 1 and site.gateway.usage.keys() == {"sift-ana"}
    assert {json.loads(line)["caller"] for line in log_file.read_text().splitlines()} == {"ana"}


def test_a_bad_token_gets_the_challenge_and_a_log_line_without_the_token(site, issuer, refused):
    head, _, signature = site.token().split(".")
    bad = {
        site.token(exp=int(time.time()) - 1): "ExpiredSignature",
        site.token(nbf=int(time.time()) + 600): "ImmatureSignature",
        site.token(aud="https://other.example/mcp"): "InvalidAudience",
        site.token(aud=f"{site.url}/"): "InvalidAudience",
        site.token(iss="https://other.example"): "InvalidIssuer",
        site.token(iss=issuer.url[:-1]): "InvalidIssuer",
        site.token(algorithm="none", kid="RS256"): "InvalidAlgorithm",
        site.token(algorithm="HS256", key="x" * 32, kid="RS256"): "InvalidAlgorithm",
        site.token(algorithm="ES256", kid="RS256"): "InvalidAlgorithm",
        site.token(key=STRANGERS_KEY): "InvalidSignature",
        f"{head}.{site.token(sub='b-2').split('.')[1]}.{signature}": "InvalidSignature",
        site.token(key=STRANGERS_KEY, kid="mine"): "UnknownSigningKey",
        **{site.token(**{c: None}): f"MissingClaim: {c}" for c in ("exp", "aud", "iss", "sub")},
        "an-opaque-token": "Decode",
    }
    for token, problem in bad.items():
        reply = site.call(token)
        assert (reply.status_code, refused()) == (
            401,
            [{"refused": "bad_token", "problem": problem}],
        )
        assert "resource_metadata=" in reply.headers["www-authenticate"]
    assert not site.gateway.usage


def test_issuers_may_write_a_good_token_in_several_ways(site, upstreams):
    for changes in (
        {"algorithm": "ES256"},
        {"aud": ["https://other.example", site.url]},
        {"scope": "openid search"},
        {"scope": None, "scp": ["search"]},
        {"iat": int(time.time()) + 5, "groups": ["x" * 50] * 100},
    ):
        assert site.call(site.token(**changes)).status_code == 200, changes
    upstreams.calls.clear()
    authorize(f"bearer  {site.token()} ")
    assert granted_calls(site.template, upstreams, "api.authorizer") == {"GetItem"}


def test_a_token_without_the_scope_is_forbidden(site, refused):
    for scope in (None, "openid", "searching research", {"search": 1}):
        reply = site.call(site.token(scope=scope))
        assert reply.status_code == 403 and "www-authenticate" not in reply.headers
        assert [line["refused"] for line in refused()] == ["missing_scope"]


def test_a_stranger_is_refused_then_found_enrolled_and_revoked(site, issuer, cli, refused):
    token = site.token(sub="b|2", email="ben@example.com\x1b[2J")
    reply = site.call(token)
    assert reply.status_code == 403 and "www-authenticate" not in reply.headers
    assert "enrol" in reply.json()["error"]["message"]

    # As Lambda would, put what the authorizer printed in its log group.
    (line,) = refused()
    lines = [json.dumps(line)] * 2 + [json.dumps(line | {"issuer": "old", "subject": "c"})]
    events = [{"timestamp": int(time.time() * 1000), "message": m} for m in lines]
    group = {"logGroupName": site.template.resolve(site.template.outputs)["SignInLog"]["Value"]}
    (logs := boto3.client("logs")).create_log_group(**group)
    logs.create_log_stream(**group, logStreamName="s")
    logs.put_log_events(**group, logStreamName="s", logEvents=events)
    assert [person["subject"] for person in cli("keys", "waiting", "--json").json] == ["b|2"]
    assert "ben@example.com" in (shown := cli("keys", "waiting").out) and "\x1b" not in shown
    assert "revoked" in shown

    assert site.url in cli("keys", "enrol", "ben", "--subject", " b|2\n").out
    assert cli("keys", "waiting", "--json").json == []
    assert site.call(token).status_code == site.call(site.token()).status_code == 200
    assert site.gateway.usage == {"sift-ben": 1, "sift-ana": 1}
    listed = cli("keys", "list", "--json").json
    assert [(row["caller"], row["issuer"], row["subject"]) for row in listed] == [
        ("ana", issuer.url, "a-1"),
        ("ben", issuer.url, "b|2"),
    ]

    assert cli("keys", "revoke", "ben").code == 0
    assert cli("keys", "waiting", "--json").json == []
    assert [row["caller"] for row in cli("keys", "list", "--json").json] == ["ana"]
    assert (site.call(token).status_code, site.call(site.token()).status_code) == (403, 200)
    assert [k["name"] for k in boto3.client("apigateway").get_api_keys()["items"]] == ["sift-ana"]


def test_a_token_opens_only_mcp_and_a_key_still_opens_everything(site, cli):
    key, query = cli("keys", "create", "agent").out.strip(), {"query": "radon"}
    for route in ("search", "read", "classify", "search/mcp"):
        assert site.call(site.token(), route, query).status_code == 403
    assert site.call(key).status_code == site.call(key, "search", query).status_code == 200
    assert site.call(f"{key}0").status_code == 401
    assert "a-1" in cli("keys", "list").out


@pytest.mark.parametrize("turned_off", [False, True])
def test_nothing_stored_about_a_person_works_as_a_key(site, issuer, env, turned_off):
    token = site.token()
    table = site.template.variables("api.authorizer")["SIFT_KEYS_TABLE"]
    (row,) = boto3.client("dynamodb").scan(TableName=table)["Items"]
    hashed = f"person {json.dumps([issuer.url, 'a-1'])}"
    assert hashlib.sha256(hashed.encode()).hexdigest() == row["key_hash"]["S"]
    texts = [hashed, *(text for value in row.values() for text in value.values())]
    if turned_off:
        env(SIFT_OAUTH_ISSUER="")
        texts.append(token)
    for text in texts:
        with pytest.raises(Exception, match=r"^Unauthorized$"):
            authorize(f"Bearer {text}")


def test_an_enrolment_belongs_to_one_issuer():
    pairs = [("https://a.example", "1"), ("https://b.example", "1"), ("https://a.example1", "")]
    assert len({person_hash(*pair) for pair in pairs}) == 3


def test_any_header_that_is_no_good_token_is_unauthorized(site):
    def encoded(data):
        return base64.urlsafe_b64encode(data).decode().rstrip("=")

    values = st.sampled_from(["RS256", "ES256", None, 1, [], {}, ["b64"], "\ud800"])
    heads = st.dictionaries(st.sampled_from(["alg", "kid", "crit", "b64"]), values)
    parts = heads.map(json.dumps).map(str.encode) | st.binary() | st.just(b"[" * 5000)

    @given(st.text() | st.tuples(parts, parts, parts).map(lambda p: ".".join(map(encoded, p))))
    def check(token):
        with pytest.raises(Exception, match=r"^Unauthorized$"):
            authorize(f"Bearer {token}")

    check()


def test_a_call_with_a_key_does_not_import_the_jwt_library(site, cli):
    code = """
import sys
from sift.api import authorizer, handler
for token in sys.argv[1:]:
    event = {"authorizationToken": f"Bearer {token}", "methodArn": "api/v1/POST/mcp"}
    print(authorizer.lambda_handler(event, None)["principalId"], "jwt" in sys.modules)
"""
    command = [sys.executable, "-c", code, cli("keys", "create", "agent").out.strip(), site.token()]
    assert subprocess.check_output(command, text=True).splitlines() == ["agent False", "ana True"]


def test_a_mistaken_enrolment_says_why_and_stores_nothing(site, cli):
    for arguments, words in {
        ("ben",): "Give --subject",
        ("ben", "--subject", " "): "1-255 characters",
        ("ben", "--subject", "a-1"): "already enrolled, as ana",
        ("ana", "--subject", "b-2"): "ana is already enrolled",
        ("b b", "--subject", "b-2"): "A caller's name",
        ("ben", "--subject", "b-2", "--email", "b@example.com"): "not both",
    }.items():
        done = cli("keys", "enrol", *arguments)
        assert done.code == 2 and words in done.err
    assert cli("keys", "create", "ana").code == 2
    assert len(boto3.client("apigateway").get_api_keys()["items"]) == 1


def test_a_person_can_be_enrolled_again_when_the_gateway_kept_their_old_key(site, upstreams, cli):
    upstreams.faults["apigateway"] = (403, {})
    assert "was not deleted" in cli("keys", "revoke", "ana").err
    del upstreams.faults["apigateway"]
    assert cli("keys", "enrol", "ana", "--subject", "a-1").code == 0
    assert site.call(site.token()).status_code == 200


def test_the_metadata_is_served_only_by_a_stack_with_oauth(site, issuer, upstreams, env):
    for path in METADATA_PATHS:
        served = httpx.get(upstreams.url + path).json()
        assert (served["resource"], served["authorization_servers"]) == (site.url, [issuer.url])
        assert send("GET", path)[0] == 404  # with no gateway in front, nothing checks tokens
    env(SIFT_OAUTH_ISSUER="")
    assert httpx.get(upstreams.url + METADATA_PATHS[0]).status_code == 404


@pytest.fixture
def unreliable(site, issuer, env):
    """An issuer, with a path in its URL, whose documents a test can change."""
    with Upstreams() as server:
        url = f"{server.url}/realm"
        document = {
            "issuer": url,
            "jwks_uri": f"{url}/keys",
            "code_challenge_methods_supported": ["S256"],
            "registration_endpoint": f"{url}/register",
        }
        keys = [as_jwk(issuer.keys["RS256"].public_key(), "RS256", "RS256")]
        pages = {
            "/realm/.well-known/openid-configuration": (200, document),
            "/realm/keys": (200, {"keys": keys}),
        }
        server.faults["mirror"] = lambda call: pages.get(call.target, (200, b"<html>Home"))
        env(SIFT_OAUTH_ISSUER=url)
        yield SimpleNamespace(url=url, document=document, keys=keys, pages=pages, server=server)


@pytest.mark.parametrize("fault", ["500", "rubbish", "refused", (200, {"keys": []})])
def test_an_issuers_outage_is_a_server_error_that_spares_keys(
    site, unreliable, cli, refused, fault
):
    key, token = cli("keys", "create", "agent").out.strip(), site.token(iss=unreliable.url)
    working, unreliable.pages["/realm/keys"] = unreliable.pages["/realm/keys"], fault
    assert (site.call(token).status_code, site.call(key).status_code) == (500, 200)
    assert [line["refused"] for line in refused()] == ["issuer_unavailable"]
    unreliable.pages["/realm/keys"] = working
    assert site.call(token).status_code == 403  # verified, but Ana was enrolled with another issuer


def test_a_new_signing_key_is_found_and_unknown_ones_do_not_flood_the_issuer(site, unreliable):
    def status(kid, **key):
        return site.call(site.token(iss=unreliable.url, kid=kid, **key)).status_code

    assert status("RS256") == 403
    unreliable.keys.append(as_jwk(STRANGERS_KEY.public_key(), "RS256", "new"))
    assert status("new", key=STRANGERS_KEY) == 403
    unreliable.server.calls.clear()
    assert [status("a"), status("b"), status("RS256")] == [401, 401, 403]
    assert not unreliable.server.calls


def test_unknown_keys_do_not_flood_an_issuer_that_is_failing(site, unreliable):
    def status(kid):
        return site.call(site.token(iss=unreliable.url, kid=kid)).status_code

    assert status("RS256") == 403
    unreliable.pages["/realm/keys"] = "500"
    unreliable.server.calls.clear()
    assert [status("a"), status("b"), status("RS256")] == [500, 500, 403]
    assert len(unreliable.server.calls["mirror"]) == 1


def test_the_keys_may_be_named_only_by_a_later_document(site, unreliable):
    first = "/.well-known/oauth-authorization-server/realm"
    unreliable.pages[first] = (200, {"issuer": unreliable.url})
    assert site.call(site.token(iss=unreliable.url)).status_code == 403
    assert "S256" in issuer_diagnosis().detail  # clients read only the first
    unreliable.document["issuer"] = "https://other.example"
    assert "no signing keys" in issuer_diagnosis().detail


def issuer_diagnosis():
    return next(check_oauth(Resource.from_variables().variables(), None))[1]


def test_the_doctor_blames_the_setting_only_when_it_may_be_wrong(unreliable):
    unreliable.pages["/realm/keys"] = (404, {})
    assert "jwks_uri" in issuer_diagnosis().mend
    unreliable.document["issuer"] += "/"
    assert "setting oauth" in issuer_diagnosis().mend
    for fault, words in [((404, {}), "setting oauth"), ("500", "again"), ("refused", "again")]:
        unreliable.server.faults["mirror"] = fault
        assert words in issuer_diagnosis().mend


def test_the_doctor_asks_for_nothing_that_cognito_lacks(monkeypatch):
    pool = "https://cognito-idp.us-east-1.amazonaws.com/us-east-1_a"
    variables = Resource(pool, "https://sift.example/mcp", "search", "sift").variables()
    document = json.dumps({"issuer": pool, "jwks_uri": f"{pool}/keys"}).encode()
    monkeypatch.setattr(Http, "fetch", fetch := Mock(return_value=HttpResponse(200, {}, document)))
    monkeypatch.setattr(tokens, "fetch_keys", Mock())
    assert "Cognito has no setting" in next(check_oauth(variables, None))[1].mend
    fetch.return_value = HttpResponse(404, {}, b"")
    assert "user pool" in next(check_oauth(variables, None))[1].mend


def test_the_doctor_follows_a_clients_path(site, upstreams, cli):
    def diagnoses():
        found = cli("doctor", "--stack", "Sift", "--url", upstreams.url, "--json").json
        assert "variables" not in [d["part"] for d in found]
        return {d["part"]: d["status"] for d in found if d["part"] in ("issuer", "sign-in")}

    deployment.deploy_function(site.template, upstreams.variables() | {"SIFT_JUDGE": "embedded"})
    assert diagnoses() == {"issuer": "ok", "sign-in": "ok"}
    upstreams.faults["mirror"] = (401, {}, {"x-amzn-Remapped-WWW-Authenticate": "Bearer"})
    assert diagnoses() == {"issuer": "ok", "sign-in": "fail"}


def test_the_doctor_names_what_an_issuer_lacks(unreliable):
    good, variables = dict(unreliable.document), Resource.from_variables().variables()
    for change, status, words in [
        ({}, "ok", "can register"),
        ({"code_challenge_methods_supported": None}, "fail", "S256"),
        ({"registration_endpoint": None}, "warn", "register themselves"),
        ({"issuer": f"{unreliable.url}/"}, "fail", f"calls itself {unreliable.url}/"),
        ({"jwks_uri": None}, "fail", "no signing keys"),
        ({"jwks_uri": f"{unreliable.url}/elsewhere"}, "fail", "not JSON"),
    ]:
        unreliable.document.update(good | change)
        _, diagnosis = next(check_oauth(variables, None))
        assert diagnosis.status == status and words in diagnosis.detail
    unreliable.pages.clear()
    assert "no discovery document" in next(check_oauth(variables, None))[1].detail
