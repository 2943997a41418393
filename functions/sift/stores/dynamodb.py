"""The store on AWS: one DynamoDB table.

| pk              | sk               | value                   |
| `verdict#<key>` | `verdict`        | the verdict, as JSON    |
| `presets`       | `shipped`        | the text of shipped.txt |
| `presets`       | `edit#<pattern>` | the operator's bucket   |

The shipped presets are one item, so a deployment replaces them at once and touches no edit.
"""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from sift.errors import Fault, InvalidReply
from sift.stores.paging import all_items, partition_items
from sift.stores.store import FORMAT_VERSION, StoredPresets
from sift.transport.aws import AwsService
from sift.transport.deadline import Deadline, retry_once

VERDICT_PREFIX = "verdict#"
PRESETS_KEY = "presets"
_EDIT_PREFIX = "edit#"
_READ_BATCH = 100
_WRITE_BATCH = 25

Item = dict[str, dict[str, str]]


class DynamoStore:
    def __init__(self, dynamodb: AwsService, table: str) -> None:
        self._dynamodb = dynamodb
        self._table = table

    def read_verdicts(self, keys: Collection[str]) -> dict[str, str]:
        # One repeated key would fail the whole call.
        wanted = [_key(VERDICT_PREFIX + key, "verdict") for key in dict.fromkeys(keys)]
        items = [
            item
            for batch in _batches(wanted, _READ_BATCH)
            for reply in self._batch("batch_get_item", {"Keys": batch}, "UnprocessedKeys")
            for item in reply.get("Responses", {}).get(self._table, [])
        ]
        try:
            # DynamoDB may take days to delete what has expired.
            return {
                item["pk"]["S"].removeprefix(VERDICT_PREFIX): item["value"]["S"]
                for item in items
                if float(item["expires_at"]["N"]) > time.time()
            }
        except (KeyError, TypeError, ValueError) as error:
            raise InvalidReply("a verdict item is malformed") from error

    def write_verdicts(self, values: Mapping[str, str], expires_at: int) -> None:
        expiry = {"expires_at": {"N": str(expires_at)}}
        puts = [
            {"PutRequest": {"Item": _item(VERDICT_PREFIX + key, "verdict", value) | expiry}}
            for key, value in values.items()
        ]
        last_replies = [
            self._batch("batch_write_item", batch, "UnprocessedItems")[-1]
            for batch in _batches(puts, _WRITE_BATCH)
        ]
        if any(reply.get("UnprocessedItems") for reply in last_replies):
            raise Fault("some verdicts were left unprocessed")

    def clear_verdicts(self) -> int:
        keys = all_items(
            self._call,
            "scan",
            self._table,
            ProjectionExpression="pk, sk",
            FilterExpression="begins_with(pk, :prefix)",
            ExpressionAttributeValues={":prefix": {"S": VERDICT_PREFIX}},
        )
        count = 0
        for deletes in _batches(({"DeleteRequest": {"Key": key}} for key in keys), _WRITE_BATCH):
            last = self._batch("batch_write_item", deletes, "UnprocessedItems")[-1]
            if last.get("UnprocessedItems"):
                raise Fault(f"the table is busy after {count:,} deletions; run this again")
            count += len(deletes)
        return count

    def read_presets(self) -> StoredPresets:
        try:
            items = partition_items(self._call, self._table, PRESETS_KEY)
            values = {item["sk"]["S"]: item["value"]["S"] for item in items}
        except (KeyError, TypeError) as error:
            raise InvalidReply("a preset item is malformed") from error
        shipped = values.pop("shipped", None)
        return StoredPresets(shipped, {k.removeprefix(_EDIT_PREFIX): v for k, v in values.items()})

    def edit_preset(self, pattern: str, bucket: str) -> None:
        self._put_preset(_EDIT_PREFIX + pattern, bucket)

    def seed_presets(self, shipped: str) -> None:
        self._put_preset("shipped", shipped)

    def _put_preset(self, name: str, value: str) -> None:
        self._call("put_item", TableName=self._table, Item=_item(PRESETS_KEY, name, value))

    def _batch(self, operation: str, request: Any, leftover: str) -> list[dict[str, Any]]:
        """A batch call can fail in part inside a 200. What it leaves is sent once more."""
        first = self._call(operation, RequestItems={self._table: request})
        if not first.get(leftover):
            return [first]
        time.sleep(0.025)
        return [first, self._call(operation, RequestItems=first[leftover])]

    def _call(self, operation: str, **parameters: Any) -> dict[str, Any]:
        return retry_once(lambda: self._dynamodb.call(operation, **parameters), Deadline.after(1))


def _key(partition: str, sort: str) -> Item:
    return {"pk": {"S": partition}, "sk": {"S": sort}}


def _item(partition: str, sort: str, value: str) -> Item:
    return _key(partition, sort) | {"value": {"S": value}, "format": {"N": str(FORMAT_VERSION)}}


def _batches(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])
