"""AWS's answers that come a page at a time."""

from collections.abc import Callable, Iterator
from typing import Any

AwsCall = Callable[..., dict[str, Any]]


def pages(
    call: AwsCall, operation: str, given: str, sent: str, **request: Any
) -> Iterator[dict[str, Any]]:
    """Each page's field `given` marks the next, and goes back in the request as `sent`."""
    while True:
        yield (page := call(operation, **request))
        if page.get(given) in (None, "", request.get(sent)):
            return
        request[sent] = page[given]


def all_items(
    call: AwsCall, operation: str, table: str, **request: Any
) -> Iterator[dict[str, Any]]:
    request |= {"TableName": table, "ConsistentRead": True}
    for page in pages(call, operation, "LastEvaluatedKey", "ExclusiveStartKey", **request):
        yield from page["Items"]


def partition_items(call: AwsCall, table: str, partition: str) -> list[dict[str, Any]]:
    key = {":pk": {"S": partition}}
    query = {"KeyConditionExpression": "pk = :pk", "ExpressionAttributeValues": key}
    return list(all_items(call, "query", table, **query))
