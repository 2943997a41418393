"""`sift audit`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal, get_args

from typer import Argument, Exit, Option

from sift.cli.bulk import judge_all
from sift.cli.output import AsJson, print_json, say
from sift.cli.search import Safety, Verbosity
from sift.errors import InputError

FAILED = 3
Format = Literal["markdown", "html", "text", "csv", "json"]
Gate = StrEnum("Gate", ["block", "tag", "dead"])


def audit(
    files: Annotated[list[Path], Argument(help="Markdown, HTML, text, CSV or JSON. - is stdin.")],
    read: Annotated[bool, Option(help="Open each page, to judge it and see if it exists.")] = True,
    fail_on: Annotated[
        list[Gate] | None,
        Option(help="Exit with 3 on such a link, or 1 if sift could not check. May be repeated."),
    ] = None,
    safety: Safety = None,
    verbosity: Verbosity = None,
    form: Annotated[
        Format | None,
        Option(
            "--format",
            metavar="NAME",
            help=f"One of {', '.join(get_args(Format))}. Usually not needed.",
        ),
    ] = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, Option("--csv", help="Print a table for a spreadsheet.")] = False,
) -> None:
    """Judge every link that a report cites, and find the dead ones. Needs no key."""
    from sift.cli.audit_report import print_audit, print_csv
    from sift.operations.audit import NO_LINKS
    from sift.operations.audit import audit as audit_files
    from sift.wiring import current_pipeline

    if as_json and as_csv:
        raise InputError("Choose either --json or --csv.")
    if not read and Gate.dead in (fail_on or []):
        raise InputError("--fail-on dead needs the pages to be read. Leave out --no-read.")
    audited = audit_files(
        files,
        current_pipeline(),
        judge_all,
        read=read,
        form=form,
        safety=safety,
        verbosity=verbosity,
    )
    if as_json:
        print_json(audited.body())
    elif as_csv:
        print_csv(audited)
    elif audited.links:
        print_audit(audited)
    if not audited.links and not as_json:
        say(NO_LINKS, stderr=as_csv)
    if audited.fails(fail_on or []):
        raise Exit(FAILED)
    if unmade := audited.unmade_checks(fail_on or []):
        say(f"error: The gate cannot pass: {', and '.join(unmade)}.", "red", stderr=True)
        raise Exit(1)
