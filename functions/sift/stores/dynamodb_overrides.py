"""Overrides in DynamoDB, as one compressed document, because 50,000 items take seconds to read.

| pk                    | sk        | holds                                        |
| `overrides`           | `current` | the version in force, and its count of parts |
| `overrides#<version>` | `0000`... | a part of the document                       |

An edit writes a whole new version and then moves `current`, unless someone else moved it first.
"""

import contextlib
import json
import uuid
import zlib
from collections.abc import Collection, Mapping
from typing import Any

from sift.errors import Fault, InvalidReply
from sift.stores.overrides import (
    ANYTHING,
    StoredOverrides,
    Values,
    refuse_if_changed,
    refuse_too_many,
)
from sift.stores.paging import partition_items
from sift.transport.aws import AwsService

OVERRIDES_KEY = "overrides"
_PART_BYTES = 350_000  # an item holds 400 KB
_TRIES = 5
OVERRIDES_FORMAT = 2  # in version 1, an override did not say when it was made

Item = dict[str, Any]


class DynamoOverrides:
    def __init__(self, dynamodb: AwsService, table: str) -> None:
        self._dynamodb = dynamodb
        self._table = table

    def read(self, known: StoredOverrides | None = None) -> StoredOverrides:
        try:
            for _ in range(_TRIES):
                if stored := self._read_current(known):
                    return stored
        except (LookupError, TypeError, ValueError, zlib.error) as error:
            raise InvalidReply("an override item is malformed") from error
        raise Fault("a part of the overrides is missing")

    def edit(
        self, put: Mapping[str, str], delete: Collection[str] = (), expected: Values = ANYTHING
    ) -> None:
        for _ in range(_TRIES):
            old, version = self.read(), uuid.uuid4().hex
            refuse_if_changed(expected, old.entries.get)
            entries = {k: v for k, v in {**old.entries, **put}.items() if k not in delete}
            refuse_too_many(len(old.entries), len(entries))
            if self._switch(old.version, version, self._write_parts(version, entries)):
                return self._discard(old.version)
            self._discard(version)
        raise Fault("others are editing the overrides; nothing was changed")

    def _read_current(self, known: StoredOverrides | None) -> StoredOverrides | None:
        """None if an edit replaced the version while its parts were being read."""
        if not (heads := self._query(OVERRIDES_KEY)):
            return StoredOverrides(None, {})
        version, count = heads[0]["version"]["S"], int(heads[0]["parts"]["N"])
        if int(heads[0]["format"]["N"]) > OVERRIDES_FORMAT:
            raise Fault("the overrides were written by a newer release of sift")
        if known and known.version == version:
            return known
        if len(parts := self._query(f"{OVERRIDES_KEY}#{version}")) != count:
            return None
        document = zlib.decompress(b"".join(part["data"]["B"] for part in parts))
        return StoredOverrides(version, json.loads(document))

    def _write_parts(self, version: str, entries: Mapping[str, str]) -> int:
        data = zlib.compress(json.dumps(entries, sort_keys=True, separators=(",", ":")).encode())
        starts = range(0, len(data), _PART_BYTES)
        for number, start in enumerate(starts):
            part = {"data": {"B": data[start : start + _PART_BYTES]}}
            self._call("put_item", Item=_item(f"{OVERRIDES_KEY}#{version}", f"{number:04}") | part)
        return len(starts)

    def _switch(self, old: str | None, new: str, parts: int) -> bool:
        head = {"version": {"S": new}, "parts": {"N": str(parts)}}
        try:
            self._call(
                "put_item",
                Item=_item(OVERRIDES_KEY, "current") | head,
                # The new version is allowed too, in case a retry follows a write that succeeded.
                ConditionExpression="attribute_not_exists(pk) OR version IN (:old, :new)",
                ExpressionAttributeValues={":old": {"S": old or "none"}, ":new": {"S": new}},
            )
        except Fault as fault:
            if "ConditionalCheckFailed" in fault.detail:
                return False
            raise
        return True

    def _discard(self, version: str | None) -> None:
        with contextlib.suppress(Fault):  # parts that are left behind harm nothing
            for part in self._query(f"{OVERRIDES_KEY}#{version}"):
                self._call("delete_item", Key={"pk": part["pk"], "sk": part["sk"]})

    def _query(self, partition: str) -> list[Item]:
        return partition_items(self._dynamodb.call, self._table, partition)

    def _call(self, operation: str, **parameters: Any) -> dict[str, Any]:
        return self._dynamodb.call(operation, TableName=self._table, **parameters)


def _item(partition: str, sort: str) -> Item:
    return {"pk": {"S": partition}, "sk": {"S": sort}, "format": {"N": str(OVERRIDES_FORMAT)}}
