"""API Gateway's authorizer: it checks a bearer key against the stored hashes."""

import functools
import hashlib
import os
import re
from typing import Any

from sift.transport.aws import AwsService

TOKEN_PREFIX = "sift_"


def token_hash(token: str) -> str:
    """A key is 256 random bits, so a plain hash is enough to make a stolen table useless."""
    return hashlib.sha256(token.encode()).hexdigest()


def lambda_handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    bearer = re.fullmatch(r"bearer +([!-~]{1,200}) *", event.get("authorizationToken") or "", re.I)
    digest = token_hash(bearer[1]) if bearer else None
    if not digest or not (caller := _caller(digest)):
        raise Exception("Unauthorized")  # the gateway turns exactly this into a 401
    # The gateway reuses a cached policy for every route, so it has to cover the whole stage.
    stage = "/".join(event["methodArn"].split("/")[:2])
    return {
        "principalId": caller,
        "usageIdentifierKey": digest,
        "policyDocument": {
            "Version": "2012-10-17",
            "Statement": [
                {"Action": "execute-api:Invoke", "Effect": "Allow", "Resource": f"{stage}/*"}
            ],
        },
    }


def _caller(digest: str) -> str | None:
    reply = _dynamodb().call(
        "get_item",
        TableName=os.environ["SIFT_KEYS_TABLE"],
        Key={"key_hash": {"S": digest}},
        ConsistentRead=True,
    )
    return str(reply["Item"]["caller"]["S"]) if "Item" in reply else None


@functools.cache
def _dynamodb() -> AwsService:
    return AwsService("dynamodb", timeout=1.5, attempts=2)
