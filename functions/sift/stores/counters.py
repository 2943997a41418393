"""Daily caps. Each is counted by one atomic write, so that it holds across processes."""

import time
from typing import TYPE_CHECKING, Protocol

from sift.errors import Fault, InvalidReply
from sift.transport.deadline import Deadline, Workers, retry_once

if TYPE_CHECKING:
    from sift.stores.sqlite_file import SqliteFile
    from sift.transport.aws import AwsService

COUNTER_PREFIX = "counter#"
_DAY_SECONDS = 86400
_KEPT_SECONDS = 7 * _DAY_SECONDS


class Counters(Protocol):
    def add(self, name: str, day: str, amount: int, limit: int) -> int | None:
        """The new count. If it had already reached `limit`, nothing is added and this is None."""


class DailyCap:
    def __init__(self, counters: Counters, name: str, limit: int, patience: float) -> None:
        self.limit = limit
        self._counters = counters
        self._name = name
        self._patience = patience
        self._workers = Workers()

    def reserve(self, wanted: int, deadline: Deadline) -> int:
        """How many of `wanted` today's cap grants. Raises `Fault` if they cannot be counted."""
        if not self.limit:
            return 0
        day, deadline = (
            time.strftime("%F", time.gmtime(time.time())),
            deadline.within(self._patience),
        )

        def add() -> int | None:
            return self._counters.add(self._name, day, wanted, self.limit)

        # A second try may count twice, which errs towards spending less.
        count = self._workers.start(lambda: retry_once(add, deadline), deadline).result()
        return 0 if count is None else wanted - max(0, count - self.limit)


def seconds_until_reset() -> int:
    return _DAY_SECONDS - int(time.time()) % _DAY_SECONDS


class SqliteCounters:
    def __init__(self, file: "SqliteFile") -> None:
        self._file = file

    def add(self, name: str, day: str, amount: int, limit: int) -> int | None:
        with self._file.transaction() as database:
            rows = database.execute(
                "INSERT INTO counters VALUES (?, ?, ?) ON CONFLICT (name, day)"
                " DO UPDATE SET count = count + excluded.count WHERE count < ? RETURNING count",
                (name, day, amount, limit),
            ).fetchall()
        return int(rows[0][0]) if rows else None


class DynamoCounters:
    """One item for each cap and day: `counter#<name>` is its pk, and the day its sk."""

    def __init__(self, dynamodb: "AwsService", table: str) -> None:
        self._dynamodb = dynamodb
        self._table = table

    def add(self, name: str, day: str, amount: int, limit: int) -> int | None:
        numbers = {":amount": amount, ":limit": limit, ":expiry": int(time.time()) + _KEPT_SECONDS}
        try:
            reply = self._dynamodb.call(
                "update_item",
                TableName=self._table,
                Key={"pk": {"S": COUNTER_PREFIX + name}, "sk": {"S": day}},
                UpdateExpression="SET expires_at = :expiry ADD #count :amount",
                ConditionExpression="attribute_not_exists(#count) OR #count < :limit",
                ExpressionAttributeNames={"#count": "count"},
                ExpressionAttributeValues={key: {"N": str(n)} for key, n in numbers.items()},
                ReturnValues="UPDATED_NEW",
            )
            return int(reply["Attributes"]["count"]["N"])
        except (KeyError, TypeError, ValueError) as error:
            raise InvalidReply("a counter item is malformed") from error
        except Fault as fault:
            if fault.detail.startswith("ConditionalCheckFailed"):
                return None
            raise
