"""DynamoDB's queries and scans, which come a page at a time."""

from collections.abc import Callable, Iterator
from typing import Any

Call = Callable[..., dict[str, Any]]


def all_items(call: Call, operation: str, table: str, **request: Any) -> Iterator[dict[str, Any]]:
    while True:
        page = call(operation, TableName=table, ConsistentRead=True, **request)
        yield from page["Items"]
        if page.get("LastEvaluatedKey") in (None, request.get("ExclusiveStartKey")):
            return
        request["ExclusiveStartKey"] = page["LastEvaluatedKey"]


def partition_items(call: Call, table: str, partition: str) -> list[dict[str, Any]]:
    key = {":pk": {"S": partition}}
    query = {"KeyConditionExpression": "pk = :pk", "ExpressionAttributeValues": key}
    return list(all_items(call, "query", table, **query))
