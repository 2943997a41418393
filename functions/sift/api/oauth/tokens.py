"""Verifying an access token. PyJWT is slow to import, so a request with a key never loads this."""

import functools
import time
from typing import Any

import jwt

from sift.api.oauth.discovery import discover
from sift.api.oauth.resource import Resource
from sift.errors import Fault, InvalidReply
from sift.transport.deadline import Deadline
from sift.transport.http import Http

ALGORITHMS = ("RS256", "ES256")
_FETCH_SECONDS = 3  # twice this, and the look-up of the person, fit in the authorizer's ten


class BadToken(Exception):
    """The message names the kind of fault. It holds no part of the token, so it may be logged."""


def verified_claims(token: str, resource: Resource) -> dict[str, Any]:
    """Raises `Fault` if the issuer's keys cannot be had, which says nothing of the token."""
    try:
        header = jwt.get_unverified_header(token)
        if header.get("alg") not in ALGORITHMS:
            raise jwt.InvalidAlgorithmError
        # No leeway: the gateway's cache already lets a token outlive its expiry by a minute.
        # `iat` limits nothing, and would refuse new tokens if the issuer's clock ran ahead.
        return jwt.decode(
            token,
            issuer_keys(resource.issuer).get_signing_key(header.get("kid", "")),
            ALGORITHMS,
            issuer=resource.issuer,
            audience=resource.audience,
            options={"require": ["exp", "sub"], "verify_iat": False},
        )
    except jwt.PyJWKClientError:
        raise BadToken("UnknownSigningKey") from None
    except jwt.MissingRequiredClaimError as error:
        raise BadToken(f"MissingClaim: {error.claim}") from None
    except jwt.PyJWTError as error:
        raise BadToken(type(error).__name__.removesuffix("Error")) from None


def fetch_keys(url: str, http: Http, deadline: Deadline) -> dict[str, Any]:
    document = http.fetch("GET", url, deadline).checked(f"from {url}").json()
    try:
        keys = jwt.PyJWKSet.from_dict(document).keys
    except jwt.PyJWTError:
        keys = []
    signing = (key for key in keys if key.key_id and key.public_key_use in ("sig", None))
    if not any(key.algorithm_name in ALGORITHMS for key in signing):
        raise InvalidReply(f"no {' or '.join(ALGORITHMS)} signing key at {url}")
    return document


class _IssuerKeys(jwt.PyJWKClient):
    """PyJWT keeps the keys for five minutes, and looks for an unknown one at most every 30 s.

    It counts only fetches that work, so failed ones are counted here. While no keys are held,
    every token causes a fetch, so that people get in as soon as the issuer is back.

    `Http` fetches them, because PyJWT's own timeout starts again with each byte.
    """

    def __init__(self, issuer: str) -> None:
        self._http = Http()
        self._retry_at = 0.0
        super().__init__(discover(issuer, self._http, Deadline.after(_FETCH_SECONDS))["jwks_uri"])

    def get_signing_keys(self, refresh: bool = False) -> list[jwt.PyJWK]:
        if refresh and time.monotonic() < self._retry_at:
            raise Fault("the last fetch of the signing keys failed")
        try:
            return super().get_signing_keys(refresh)
        except Fault:
            self._retry_at = time.monotonic() + self.cooldown_duration
            raise

    def fetch_data(self) -> dict[str, Any]:
        return fetch_keys(self.uri, self._http, Deadline.after(_FETCH_SECONDS))


@functools.cache
def issuer_keys(issuer: str) -> jwt.PyJWKClient:
    return _IssuerKeys(issuer)
