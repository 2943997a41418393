"""Running the saved queries on a deployed stack."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from sift.errors import SiftError
from sift.manage.reports.catalog import Answer, SavedQuery
from sift.manage.stack import Outputs, operator_client
from sift.stores.paging import pages
from sift.transport.aws import AwsService
from sift.transport.deadline import Deadline

TIMEOUT_SECONDS = 300
# Athena sends every value as text.
_TYPES: dict[str, Callable[[str], Any]] = {
    "bigint": int,
    "integer": int,
    "double": float,
    "boolean": lambda text: text == "true",
}


def ask_athena(stack: Outputs, queries: Sequence[SavedQuery], since: str) -> list[Answer]:
    athena, deadline = operator_client("athena"), Deadline.after(TIMEOUT_SECONDS)
    executions = [
        athena.call(
            "start_query_execution",
            QueryString=query.sql,
            WorkGroup=stack.workgroup,
            QueryExecutionContext={"Database": stack.database},
            ExecutionParameters=[f"'{since}'"],  # a parameter is SQL text
        )["QueryExecutionId"]
        for query in queries
    ]
    answers = []
    for query, execution in zip(queries, executions, strict=True):
        _wait(athena, query, execution, deadline)
        answers.append(_read(athena, query, execution))
    return answers


def _wait(athena: AwsService, query: SavedQuery, execution: str, deadline: Deadline) -> None:
    pause = 0.1
    while True:
        found = athena.call("get_query_execution", QueryExecutionId=execution)
        status = found["QueryExecution"]["Status"]
        if status["State"] == "SUCCEEDED":
            return
        if status["State"] not in ("QUEUED", "RUNNING"):
            reason = status.get("StateChangeReason", "no reason given")
            raise SiftError(f"Athena: {query.name} is {status['State']}: {reason}")
        if not deadline.remaining:
            athena.call("stop_query_execution", QueryExecutionId=execution)
            raise SiftError(f"Athena: {query.name} took over {TIMEOUT_SECONDS} s. Lower --days.")
        time.sleep(pause)
        pause = min(2, pause * 2)


def _read(athena: AwsService, query: SavedQuery, execution: str) -> Answer:
    request = {"QueryExecutionId": execution}
    cells: list[list[str | None]] = []
    for page in pages(athena.call, "get_query_results", "NextToken", "NextToken", **request):
        cells += [[c.get("VarCharValue") for c in row["Data"]] for row in page["ResultSet"]["Rows"]]
    columns = page["ResultSet"]["ResultSetMetadata"]["ColumnInfo"]
    names = [column["Name"] for column in columns]
    readers = [_TYPES.get(column["Type"], str) for column in columns]
    body = cells[1:] if cells[:1] == [names] else cells  # the first page opens with a header
    rows = [
        [None if cell is None else read(cell) for read, cell in zip(readers, row, strict=True)]
        for row in body
    ]
    return Answer(query, names, rows)
