"""`sift report`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from sift.cli.output import AsJson, Stack, console, print_json, say, table
from sift.errors import InputError, needs_extra
from sift.manage.reports.catalog import Answer, SavedQuery, first_day, saved_queries
from sift.manage.reports.prices import priced
from sift.observations.sinks import LOG_NAME
from sift.settings import environment, load_settings
from sift.stores.files import write_atomically

Days = Annotated[int, Option(min=1, max=36500, help="How many days to read, ending today.")]
Log = Annotated[Path | None, Option(help="A log file, instead of the one in the data folder.")]
_SHOWN_ROWS = 15


def report(
    stack: Stack = None,
    log: Log = None,
    days: Days = 30,
    query: Annotated[
        list[str] | None, Option(help="Run only this report, such as cost or tier_mix.")
    ] = None,
    html: Annotated[Path | None, Option(help="Write one page, with charts, to this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Report on use, cost and sources, from the log of searches."""
    saved = saved_queries()
    if set(query or []) - saved.keys():
        raise InputError(f"--query must be one of {', '.join(saved)}.")
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise InputError("--html must name a file that ends in .html.")
    prices = load_settings(environment()).prices
    answers = [
        priced(answer, prices) if answer.query.name == "cost" and answer.columns else answer
        for answer in ask([saved[name] for name in query or saved], stack, log, days)
    ]
    if as_json:
        print_json({answer.query.name: answer.records() for answer in answers})
    if html:
        with needs_extra("report"):
            from sift.manage.reports.html import render_html
        source = f"Stack {stack}" if stack else "The local log"
        write_atomically(html, render_html(answers, source, first_day(days)).encode())
        say(f"Wrote {html}", stderr=as_json)
    if not answers[0].columns:  # `ask` found no log, and told the user
        return
    if not any(answer.rows for answer in answers):
        say(
            f"Nothing to report since {first_day(days)}. A larger --days looks further back.",
            stderr=as_json,
        )
    elif not (as_json or html):
        for answer in answers:
            _print(answer, None if query else _SHOWN_ROWS)


def ask(
    queries: Sequence[SavedQuery], stack: str | None, log: Path | None, days: int
) -> list[Answer]:
    if stack and log:
        raise InputError("Give --stack or --log, not both.")
    if stack:
        from sift.manage.reports.athena import AthenaLog
        from sift.manage.stack import find_stack

        return AthenaLog(find_stack(stack)).ask(queries, first_day(days))
    path = log or load_settings(environment()).folder / LOG_NAME
    if not (log or path.exists()) or not path.stat().st_size:
        say(f"No observations in {path}. Set SIFT_OBSERVATIONS=verdicts and search.", stderr=True)
        return [Answer(query, [], []) for query in queries]
    with needs_extra("report"):
        from sift.manage.reports.local import LocalLog
    return LocalLog(path, (query.sql for query in queries)).ask(queries, first_day(days))


def _print(answer: Answer, limit: int | None) -> None:
    shown = answer.rows[:limit]
    if not shown:
        say(f"{answer.query.title}: none.", "bold")
        return console().print()
    headers = [name.replace("_", " ") for name in answer.columns]
    console().print(table(headers, shown, answer.query.title))
    if more := len(answer.rows) - len(shown):
        say(f"{more:,} more: sift report --query {answer.query.name}", "dim")
    return console().print()
