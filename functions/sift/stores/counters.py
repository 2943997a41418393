"""Daily caps. Each is counted by one atomic write, so that it holds across processes."""

import time
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Protocol

from sift.errors import Fault, InvalidReply
from sift.transport.deadline import Deadline, Workers, retry_once

if TYPE_CHECKING:
    from sift.transport.aws import AwsService

COUNTER_PREFIX = "counter#"
_DAY_SECONDS = 86400
_KEPT_SECONDS = 7 * _DAY_SECONDS


class Counters(Protocol):
    def add(self, name: str, day: str, amount: int, limit: int, deadline: Deadline) -> int | None:
        """The new count. If it had already reached `limit`, nothing is added and this is None."""


@dataclass(frozen=True)
class DailyCap:
    counters: Counters
    name: str
    limit: int

    def reserve(self, wanted: int, deadline: Deadline) -> int:
        """How many of `wanted` today's cap grants. Raises `Fault` if they cannot be counted."""
        if not self.limit:
            return 0
        day = time.strftime("%F", time.gmtime(time.time()))
        count = self.counters.add(self.name, day, wanted, self.limit, deadline)
        return 0 if count is None else wanted - max(0, count - self.limit)


def seconds_until_reset() -> int:
    return _DAY_SECONDS - int(time.time()) % _DAY_SECONDS


class DynamoCounters:
    """One item for each cap and day: `counter#<name>` is its pk, and the day its sk."""

    def __init__(self, dynamodb: "AwsService", table: str, wait_seconds: float) -> None:
        self._dynamodb = dynamodb
        self._table = table
        self._wait_seconds = wait_seconds
        self._workers = Workers()

    def add(self, name: str, day: str, amount: int, limit: int, deadline: Deadline) -> int | None:
        ends = deadline.within(self._wait_seconds)
        update = partial(self._update, name, day, amount, limit)
        # A second try may count twice, which errs towards spending less.
        return self._workers.start(lambda: retry_once(update, ends), ends).result()

    def _update(self, name: str, day: str, amount: int, limit: int) -> int | None:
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
