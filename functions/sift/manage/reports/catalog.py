"""The saved queries. Each is one file that Athena and DuckDB both run unchanged.

A file's first line is its title. Its one parameter is the first day to read, which prunes the
partitions, and its SELECT DISTINCT on `id` counts a record that was delivered twice once.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple, Protocol


class SavedQuery(NamedTuple):
    name: str
    title: str
    sql: str
    values: tuple[str, ...] = ()  # of any parameters after the first


class Answer(NamedTuple):
    query: SavedQuery
    columns: list[str]
    rows: list[list[Any]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


class Log(Protocol):
    def ask(self, queries: Sequence[SavedQuery], since: str) -> list[Answer]: ...


def saved_queries() -> dict[str, SavedQuery]:
    files = sorted(Path(__file__).with_name("queries").glob("*.sql"))
    texts = {file.stem: file.read_text("utf-8") for file in files}
    return {
        name: SavedQuery(name, sql.partition("\n")[0].removeprefix("-- "), sql)
        for name, sql in texts.items()
    }


def first_day(days: int) -> str:
    """The start of a span of whole UTC days that ends with today."""
    return (datetime.now(UTC).date() - timedelta(days=days - 1)).isoformat()
