"""Particular requests and results from the log. Athena and DuckDB both run these unchanged."""

import contextlib
from collections import defaultdict
from datetime import date, timedelta
from typing import Any, NamedTuple

from sift.manage.reports.catalog import Log, SavedQuery
from sift.models.overrides import TIER_PREFIX, Override

Row = dict[str, Any]

_REQUESTS = """SELECT DISTINCT id, ts, operation, caller, query, engine,
    array_join(hints, chr(10)) AS hints
FROM observations WHERE dt >= ? AND kind = 'search'"""
_RESULTS = """SELECT DISTINCT id, search_id, rank, was_returned, domain, url, target_url, title,
    tier, reason, decided_by, authoritative_weight, threat, action, page_status,
    array_join(cautions, ' ') AS cautions
FROM observations WHERE dt >= ? AND kind = 'result'"""
_GROUPS = """WITH requests AS (
    SELECT DISTINCT id AS request_id, policy, safety_check
    FROM observations WHERE dt >= ? AND kind = 'search'
)
SELECT domain, {address} AS address, caller, tier, action, threat, requests.policy,
    requests.safety_check, domain_content_mismatch AS mismatch,
    coalesce(array_join(cautions, ' '), '') AS cautions, count(DISTINCT id) AS results
FROM observations LEFT JOIN requests ON search_id = request_id
WHERE dt >= ? AND kind = 'result' AND domain IS NOT NULL AND {where}
GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 ORDER BY results DESC LIMIT {limit}"""
_CALLERS = """SELECT DISTINCT caller FROM observations WHERE dt >= ? AND kind = 'search'
ORDER BY caller LIMIT 500"""
SQL = (_REQUESTS, _RESULTS, _GROUPS, _CALLERS)


class Filter(NamedTuple):
    caller: str = ""
    action: str = ""  # that some result had
    text: str = ""  # in the query, or in that result's domain or title
    before: str = ""  # the `ts` and `id` of the last request that was shown


def recent_requests(log: Log, since: str, wanted: Filter, limit: int) -> list[Row]:
    """Newest first, each with its `results`."""
    where, values = _conditions(wanted, since)
    sql = f"{_REQUESTS}{where} ORDER BY ts DESC, id DESC LIMIT {limit}"
    return _with_results(log, since, _rows(log, since, sql, *values))


def one_request(log: Log, since: str, search_id: str) -> Row | None:
    found = _rows(log, since, f"{_REQUESTS} AND id = ?", search_id)
    return next(iter(_with_results(log, since, found[:1])), None)


def callers(log: Log, since: str) -> list[str]:
    return [row["caller"] for row in _rows(log, since, _CALLERS)]


def results_under(log: Log, since: str, override: Override, limit: int) -> list[Row]:
    """The results that it may cover, counted in groups that it would treat alike."""
    where, values = "strpos('.' || domain || '/', ?) > 0", [f".{override.host}/"]
    if override.subject.startswith(TIER_PREFIX):
        where, values = "tier = ?", [override.subject.removeprefix(TIER_PREFIX)]
    if override.caller:
        where, values = f"{where} AND caller = ?", [*values, override.caller]
    address = "coalesce(target_url, url, '')" if override.tier or "/" in override.subject else "''"
    sql = _GROUPS.format(address=address, where=where, limit=limit)
    return _rows(log, since, sql, since, *values)


def _conditions(wanted: Filter, since: str) -> tuple[str, list[str]]:
    text, has = wanted.text.lower(), "strpos(lower({}), ?) > 0".format
    parts = [("caller = ?", [wanted.caller]), ("ts || id < ?", [wanted.before])]
    of_results = "id IN (SELECT search_id FROM observations WHERE dt >= ? AND {})".format
    in_result = f"({has('domain')} OR {has('title')} OR {has('query')})"
    if wanted.action and text:
        parts.append(
            (of_results(f"action = ? AND {in_result}"), [since, wanted.action, *[text] * 3])
        )
    else:
        parts.append((of_results("action = ?"), [since, wanted.action]))
        parts.append((of_results(in_result), [since, *[text] * 3]))
    used = [(sql, values) for sql, values in parts if all(values)]
    return "".join(f" AND {sql}" for sql, _ in used), [v for _, values in used for v in values]


def _with_results(log: Log, since: str, requests: list[Row]) -> list[Row]:
    if not requests:
        return []
    with contextlib.suppress(ValueError):  # on AWS a record may be filed under the day before
        since = str(date.fromisoformat(requests[-1]["ts"][:10]) - timedelta(days=1))
    sql = f"{_RESULTS} AND search_id IN ({', '.join('?' * len(requests))}) ORDER BY rank"
    results = defaultdict(list)
    for row in _rows(log, since, sql, *(request["id"] for request in requests)):
        results[row["search_id"]].append(row)
    return [{**request, "results": results[request["id"]]} for request in requests]


def _rows(log: Log, since: str, sql: str, *values: str) -> list[Row]:
    return log.ask([SavedQuery("activity", "", sql, values)], since)[0].records()
