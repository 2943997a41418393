"""Turning the `cost` query's counts into estimated dollars."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from sift.manage.reports.catalog import Answer

_COUNTS = ("searches", "engine_calls", "input_tokens", "output_tokens")
_COLUMNS = ["day", "caller", *_COUNTS, "engine_dollars", "llm_dollars", "dollars"]


def priced(answer: Answer, prices: Mapping[str, float]) -> Answer:
    """The query gives a row for each engine, and this gives one for each day and caller."""
    groups = groupby(answer.records(), lambda row: (row["day"], row["caller"]))
    rows = [[*key, *_totals(list(group), prices)] for key, group in groups]
    return Answer(answer.query, _COLUMNS, rows)


def _totals(rows: list[dict[str, Any]], prices: Mapping[str, float]) -> list[float]:
    counts = {name: sum(row[name] for row in rows) for name in _COUNTS}
    engines = sum(row["engine_calls"] * prices.get(row["engine"], 0) for row in rows) / 1000
    llm = sum(counts[f"{side}_tokens"] * prices[side] for side in ("input", "output")) / 1e6
    return [*counts.values(), *(round(dollars, 4) for dollars in (engines, llm, engines + llm))]
