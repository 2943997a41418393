"""The doctor's checks on signing in: it follows the path that an MCP client takes."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from sift.api.oauth.discovery import WrongIssuer, discover
from sift.api.oauth.resource import Resource
from sift.doctor.checks import CHECK_SECONDS, Diagnosis, attempt
from sift.errors import Fault, InvalidReply
from sift.transport.deadline import Deadline
from sift.transport.http import Http

_ISSUER_MEND = "Set the context setting oauth to the issuer exactly as its tokens name it, in iss."
_POOL_MEND = "Check in the Cognito console that this user pool still exists."
_OUTAGE_MEND = "Check that the issuer is up and that this machine can reach it, then try again."
_KEYS_MEND = "The issuer must publish an RS256 or ES256 key at an https jwks_uri."
_PKCE_MEND = "Turn PKCE on at the issuer, or use another issuer."
_COGNITO_PKCE_MEND = (
    "Cognito has no setting for this. Use another issuer; see docs/guides/deployment.md."
)
_HOST_MEND = (
    "With a domain of your own, point its DNS record at the stack's DomainTarget output."
    " Otherwise run `cdk deploy` again."
)


def check_oauth(variables: Mapping[str, str], url: str | None) -> Iterator[tuple[str, Diagnosis]]:
    """Says nothing when OAuth is off. `url` is tried in place of the stack's public address."""
    if resource := Resource.from_variables(variables):
        yield "issuer", attempt(partial(_check_issuer, resource.issuer), _OUTAGE_MEND)
        yield "sign-in", attempt(partial(_check_metadata, resource, url), _HOST_MEND)


def _check_issuer(issuer: str) -> Diagnosis:
    from sift.api.oauth.tokens import fetch_keys

    http, deadline = Http(), Deadline.after(CHECK_SECONDS)
    is_cognito = re.match(r"https://[\w-]*cognito-idp\.[\w-]+\.amazonaws\.com/", issuer)
    try:
        document = discover(issuer, http, deadline)
        fetch_keys(document["jwks_uri"], http, deadline)
    except WrongIssuer as fault:
        return Diagnosis("fail", fault.explain(), _POOL_MEND if is_cognito else _ISSUER_MEND)
    except Fault as fault:
        lasting = fault.misconfigured or isinstance(fault, InvalidReply)
        return Diagnosis("fail", fault.explain(), _KEYS_MEND if lasting else _OUTAGE_MEND)
    if not _lists(document, "code_challenge_methods_supported", "S256"):
        detail = f"{issuer} does not list S256 for PKCE, so MCP clients will refuse to sign in."
        return Diagnosis("fail", detail, _COGNITO_PKCE_MEND if is_cognito else _PKCE_MEND)
    by_url = document.get("client_id_metadata_document_supported") is True
    public = _lists(document, "token_endpoint_auth_methods_supported", "none")
    if not ((by_url and public) or document.get("registration_endpoint")):
        detail = f"{issuer} works, but does not offer MCP clients a way to register themselves."
        return Diagnosis(
            "warn", detail, "Give people a client id to type; see docs/guides/deployment.md."
        )
    return Diagnosis("ok", f"{issuer} has signing keys and PKCE, and clients can register.")


def _check_metadata(resource: Resource, url: str | None) -> Diagnosis:
    http, deadline = Http(), Deadline.after(CHECK_SECONDS)
    public = resource.url.removesuffix("/mcp")
    base = (url or public).rstrip("/")
    refusal = http.fetch("POST", f"{base}/mcp", deadline, json={})
    if (refusal.status, refusal.headers.get("www-authenticate")) != (401, resource.challenge()):
        detail = f"A call with no token got HTTP {refusal.status}, and no challenge to sign in."
        return Diagnosis("fail", detail, _HOST_MEND)
    reply = http.fetch("GET", base + resource.metadata_url.removeprefix(public), deadline)
    served = reply.checked("from the metadata that the challenge names").json()
    expected = resource.metadata()
    needed = ("resource", "authorization_servers", "scopes_supported")
    if wrong := [field for field in needed if served.get(field) != expected[field]]:
        return Diagnosis("fail", f"The metadata is wrong in {', '.join(wrong)}.", _HOST_MEND)
    return Diagnosis("ok", f"Clients of {resource.url} are sent to the issuer.")


def _lists(document: dict[str, Any], field: str, value: str) -> bool:
    return isinstance(listed := document.get(field), list) and value in listed
