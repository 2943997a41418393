"""Who may call a stack: callers with a key, and people who sign in.

Only a key's SHA-256 is stored, in the keys table and as the gateway's key.
"""

import logging
import secrets
from datetime import UTC, datetime
from typing import NamedTuple

from sift.api.authorizer import TOKEN_PREFIX, token_hash
from sift.api.oauth.people import person_hash
from sift.errors import Fault, InputError
from sift.manage.overrides.entries import check_caller
from sift.manage.stack import Outputs, operator_client
from sift.stores.paging import all_items
from sift.text.plain import one_line

AUTHORIZER_CACHE_SECONDS = 60
KEY_FORMAT_VERSION = 1

log = logging.getLogger(__name__)


_REVOKED = "revoked#"  # no hash starts so, and so such a row lets nobody in


class Key(NamedTuple):
    """A row of the keys table. Only a person's row has the last three fields."""

    caller: str
    created: str
    key_hash: str
    gateway_id: str
    gateway_value: str = ""
    issuer: str = ""
    subject: str = ""


class Keyring:
    def __init__(self, stack: Outputs) -> None:
        self._stack = stack
        self._dynamodb = operator_client("dynamodb")
        self._gateway = operator_client("apigateway")

    def create(self, caller: str) -> str:
        """Makes a key and returns it. Only its hash is stored, so it cannot be shown again."""
        self.check_name(caller)
        token = TOKEN_PREFIX + secrets.token_hex(32)
        self._add(caller, token_hash(token))
        return token

    def enrol(self, caller: str, issuer: str, subject: str) -> None:
        self.check_name(caller)
        digest = person_hash(issuer, subject)
        if other := next((key for key in self.entries() if key.key_hash == digest), None):
            raise InputError(f"This person is already enrolled, as {other.caller}.")
        # Random, as gateway keys are unique in a region and a person may be in two stacks.
        value = secrets.token_hex(32)
        self._add(caller, digest, gateway_value=value, issuer=issuer, subject=subject)

    def check_name(self, caller: str) -> None:
        check_caller(caller)
        if taken := next((key for key in self.entries() if key.caller == caller), None):
            state = "is already enrolled" if taken.subject else "already has a key"
            raise InputError(f"{caller} {state}. Revoke it, or choose another name.")

    def entries(self) -> list[Key]:
        return sorted(
            Key(**{field: item[field]["S"] for field in Key._fields if field in item})
            for item in all_items(self._dynamodb.call, "scan", self._stack.keys_table)
            if not item["key_hash"]["S"].startswith(_REVOKED)
        )

    def ever_enrolled(self, issuer: str) -> set[str]:
        """The subjects of the issuer's people, including those who were revoked."""
        items = all_items(self._dynamodb.call, "scan", self._stack.keys_table)
        return {item["subject"]["S"] for item in items if item.get("issuer") == {"S": issuer}}

    def revoke(self, caller: str) -> None:
        keys = [key for key in self.entries() if key.caller == caller]
        if not keys:
            raise InputError(f"No key is named {one_line(caller, 64)}. See `sift keys list`.")
        for key in keys:
            # Delete the hash first: that alone ends access, even if the next call fails.
            stored = {"key_hash": {"S": key.key_hash}}
            self._dynamodb.call("delete_item", TableName=self._stack.keys_table, Key=stored)
            if key.subject:
                self._put(key._replace(key_hash=_REVOKED + key.key_hash, gateway_value=""))
            try:
                self._gateway.call("delete_api_key", apiKey=key.gateway_id)
            except Fault as fault:
                log.warning(
                    "The gateway's key %s was not deleted: %s", key.gateway_id, fault.explain()
                )

    def _add(self, caller: str, digest: str, **person: str) -> None:
        value = person.get("gateway_value", digest)
        made = self._gateway.call(
            "create_api_key", name=f"sift-{caller}", value=value, enabled=True
        )
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        key = Key(caller, now, digest, made["id"], **person)
        try:
            self._activate(key)
        except Fault:
            self._gateway.call("delete_api_key", apiKey=key.gateway_id)
            raise

    def _activate(self, key: Key) -> None:
        plan = self._stack.usage_plan
        self._gateway.call(
            "create_usage_plan_key", usagePlanId=plan, keyId=key.gateway_id, keyType="API_KEY"
        )
        self._put(key)

    def _put(self, key: Key) -> None:
        item = {field: {"S": value} for field, value in key._asdict().items() if value}
        version = {"format": {"N": str(KEY_FORMAT_VERSION)}}
        self._dynamodb.call("put_item", TableName=self._stack.keys_table, Item=item | version)
