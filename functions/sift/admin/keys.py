"""Callers' keys. Only a key's SHA-256 is stored, in the keys table and as the gateway's key."""

import logging
import re
import secrets
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sift.admin.stack import Outputs, operator_client
from sift.api.authorizer import TOKEN_PREFIX, token_hash
from sift.errors import Fault, InputError
from sift.parsing.text import one_line

AUTHORIZER_CACHE_SECONDS = 60
FORMAT_VERSION = 1

log = logging.getLogger(__name__)


class Key(NamedTuple):
    caller: str
    created: str
    key_hash: str
    gateway_id: str


class Keyring:
    def __init__(self, stack: Outputs) -> None:
        self._stack = stack
        self._dynamodb = operator_client("dynamodb")
        self._gateway = operator_client("apigateway")

    def create(self, caller: str) -> str:
        """Returns the key, which cannot be had again."""
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._@-]{0,63}", caller):
            raise InputError("A caller's name is 1-64 letters, digits and . _ @ - characters.")
        if any(key.caller == caller for key in self.keys()):
            raise InputError(f"{caller} already has a key. Revoke it, or choose another name.")
        token = TOKEN_PREFIX + secrets.token_hex(32)
        digest = token_hash(token)
        made = self._gateway.call(
            "create_api_key", name=f"sift-{caller}", value=digest, enabled=True
        )
        key = Key(caller, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), digest, made["id"])
        try:
            self._activate(key)
        except Fault:
            self._gateway.call("delete_api_key", apiKey=key.gateway_id)
            raise
        return token

    def keys(self) -> list[Key]:
        scan: dict[str, Any] = {"TableName": self._stack.keys_table, "ConsistentRead": True}
        keys: list[Key] = []
        while True:
            page = self._dynamodb.call("scan", **scan)
            keys += [Key(*(item[field]["S"] for field in Key._fields)) for item in page["Items"]]
            if "LastEvaluatedKey" not in page:
                return sorted(keys)
            scan["ExclusiveStartKey"] = page["LastEvaluatedKey"]

    def revoke(self, caller: str) -> None:
        keys = [key for key in self.keys() if key.caller == caller]
        if not keys:
            raise InputError(f"No key is named {one_line(caller, 64)}. See `sift keys list`.")
        for key in keys:
            # The hash goes first: it alone is what lets a caller in.
            stored = {"key_hash": {"S": key.key_hash}}
            self._dynamodb.call("delete_item", TableName=self._stack.keys_table, Key=stored)
            try:
                self._gateway.call("delete_api_key", apiKey=key.gateway_id)
            except Fault as fault:
                log.warning(
                    "The gateway's key %s was not deleted: %s", key.gateway_id, fault.explain()
                )

    def _activate(self, key: Key) -> None:
        plan = self._stack.usage_plan
        self._gateway.call(
            "create_usage_plan_key", usagePlanId=plan, keyId=key.gateway_id, keyType="API_KEY"
        )
        item = {field: {"S": value} for field, value in key._asdict().items()}
        version = {"format": {"N": str(FORMAT_VERSION)}}
        self._dynamodb.call("put_item", TableName=self._stack.keys_table, Item=item | version)
