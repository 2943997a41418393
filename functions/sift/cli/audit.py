"""`sift audit`."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from sift.cli.bulk import judge_all, read_file
from sift.cli.output import AsJson, print_json, say
from sift.cli.search import Safety, Verbosity
from sift.errors import InputError
from sift.models.items import Item
from sift.models.requests import ClassifyRequest
from sift.models.results import read_result

NO_LINKS = "No links were found."
FAILED = 3


class Format(StrEnum):
    markdown = "markdown"
    html = "html"
    text = "text"
    csv = "csv"
    json = "json"


class Finding(StrEnum):
    block = "block"
    tag = "tag"
    dead = "dead"


def audit(
    files: Annotated[list[Path], Argument(help="Markdown, HTML, text, CSV or JSON. - is stdin.")],
    read: Annotated[bool, Option(help="Open each page, to judge it and see if it exists.")] = True,
    fail_on: Annotated[
        list[Finding] | None,
        Option(help="Exit with 3 on such a link. tag includes block. May be repeated."),
    ] = None,
    safety: Safety = None,
    verbosity: Verbosity = None,
    form: Annotated[
        Format | None,
        Option("--format", metavar="NAME", help=f"One of {', '.join(Format)}. Usually not needed."),
    ] = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, Option("--csv", help="Print a table for a spreadsheet.")] = False,
) -> None:
    """Judge every link that a report cites, and find the dead ones. Needs no key."""
    from sift.citations.files import citations
    from sift.cli.audit_report import print_audit, print_csv

    if as_json and as_csv:
        raise InputError("Choose either --json or --csv.")
    if not read and Finding.dead in (fail_on or []):
        raise InputError("--fail-on dead needs the pages to be read. Leave out --no-read.")
    request = ClassifyRequest.parse(
        {"results": [], "max_characters": 0, "safety": safety, "verbosity": verbosity}
    )
    files = list(dict.fromkeys(files))
    cited = citations(map(read_file, files), form)
    # Only the address is judged: what an author calls a link is no evidence about it.
    results = [read_result(citation.url) for citation in cited]
    outcome = judge_all(request.model_copy(update={"results": results, "read": read * len(cited)}))
    if not cited:
        outcome.hints = [NO_LINKS]
    if as_json:
        body = outcome.body()
        for result, citation in zip(body["results"], cited, strict=True):
            result |= {"file": citation.file} if len(files) > 1 else {}
            result["line"] = citation.line
        print_json(body)
    elif as_csv:
        print_csv(outcome, cited)
    elif cited:
        print_audit(outcome, cited, name_files=len(files) > 1)
    if not cited and not as_json:
        say(NO_LINKS, stderr=as_csv)
    if any(_fails(item, fail_on or []) for item in outcome.returned):
        raise Exit(FAILED)


def _fails(item: Item, findings: Sequence[Finding]) -> bool:
    if item.page and item.page.status == "not_found" and Finding.dead in findings:
        return True
    return item.action in findings or (item.action == "block" and Finding.tag in findings)
