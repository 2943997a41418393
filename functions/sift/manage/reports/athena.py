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
from sift.transport.expiring import Expiring

TIMEOUT_SECONDS = 300
_KEPT_SECONDS = 60  # each query is paid for, and the log is minutes behind in any case
# Athena sends every value as text.
_TYPES: dict[str, Callable[[str], Any]] = {
    "bigint": int,
    "integer": int,
    "double": float,
    "boolean": lambda text: text == "true",
}


class AthenaLog:
    def __init__(self, stack: Outputs) -> None:
        self._stack, self._athena = stack, operator_client("athena")
        self._recent = Expiring[object, list[Answer]](100)

    def ask(self, queries: Sequence[SavedQuery], since: str) -> list[Answer]:
        if not (answers := self._recent.get(question := (*queries, since))):
            deadline = Deadline.after(TIMEOUT_SECONDS)
            answers = []
            for query, execution in [(query, self._start(query, since)) for query in queries]:
                _wait(self._athena, query, execution, deadline)
                answers.append(_read(self._athena, query, execution))
            self._recent.keep(question, answers, time.time() + _KEPT_SECONDS)
        return answers

    def _start(self, query: SavedQuery, since: str) -> str:
        # A parameter is SQL text, in which a doubled quote is the only escape.
        literals = ["'" + value.replace("'", "''") + "'" for value in (since, *query.values)]
        started = self._athena.call(
            "start_query_execution",
            QueryString=query.sql,
            WorkGroup=self._stack.workgroup,
            QueryExecutionContext={"Database": self._stack.database},
            ExecutionParameters=literals,
        )
        return str(started["QueryExecutionId"])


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
