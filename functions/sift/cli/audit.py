"""`sift audit`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from typer import Argument, Exit, Option

from sift.cli.bulk import results_in
from sift.cli.output import AsJson, print_json, progress, say
from sift.cli.search import Safety, Verbosity
from sift.errors import InputError
from sift.inputs.files import UserFile
from sift.settings import environment, load_settings
from sift.stores.files import write_atomically

if TYPE_CHECKING:
    from sift.operations.audit.findings import Audit

FAILED = 3
Format = Literal["markdown", "html", "text", "csv", "json"]
Gate = StrEnum("Gate", ["block", "tag", "dead", "claim", "reference"])
_FORMAT_HELP = f"One of {', '.join(get_args(Format))}. Usually not needed."


def audit(
    files: Annotated[
        list[Path], Argument(help="Markdown, DOCX, PDF, HTML, text, CSV or JSON. - is stdin.")
    ],
    read: Annotated[bool, Option(help="Open each page, and ask the registries about DOIs.")] = True,
    look_up: Annotated[
        bool, Option("--look-up", help="Search Crossref for references that have no identifier.")
    ] = False,
    saved: Annotated[
        Path | None, Option(help="Pages that you already have, as a JSON list of {url, html}.")
    ] = None,
    fail_on: Annotated[
        list[Gate] | None,
        Option(
            help="Exit with 3 on such a finding, or 1 if sift could not check. May be repeated."
        ),
    ] = None,
    safety: Safety = None,
    verbosity: Verbosity = None,
    form: Annotated[Format | None, Option("--format", metavar="NAME", help=_FORMAT_HELP)] = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, Option("--csv", help="Print the links for a spreadsheet.")] = False,
    claims_csv: Annotated[bool, Option("--claims-csv", help="Print the claims likewise.")] = False,
    html: Annotated[Path | None, Option(help="Also write a page to send to a colleague.")] = None,
) -> None:
    """Check a report's claims, links and references. Needs no key."""
    from sift.operations.audit import run
    from sift.operations.audit.gates import fails, unmade_checks
    from sift.wiring import current_pipeline

    gates, files = fail_on or [], list(dict.fromkeys(files))
    if as_json + as_csv + claims_csv > 1:
        raise InputError("Choose either --json or --csv, or else --claims-csv.")
    if not (read or saved) and (needy := {"dead", "claim", "reference"}.intersection(gates)):
        raise InputError(f"--fail-on {min(needy)} needs the pages to be read. Leave out --no-read.")
    if html and html.resolve() in map(Path.resolve, files):
        raise InputError("--html must name another file than the report.")
    options = run.Options(
        read, look_up, form, safety, verbosity, results_in(saved) if saved else ()
    )
    given, settings = [*map(UserFile.read, files)], load_settings(environment())
    audited = run.audit(given, options, current_pipeline(), settings, progress)
    _show(audited, as_json, "links" if as_csv else "claims" if claims_csv else None)
    if html:
        from sift.web.audit_page import audit_page

        write_atomically(html, audit_page(audited).encode())
        say(f"Wrote {html}.", stderr=True)
    if fails(audited, gates):
        raise Exit(FAILED)
    if unmade := unmade_checks(audited, gates):
        say(f"error: The gate cannot pass: {', and '.join(unmade)}.", "red", stderr=True)
        raise Exit(1)


def _show(audited: "Audit", as_json: bool, table: str | None) -> None:
    from sift.cli.audit_report import print_audit
    from sift.cli.audit_tables import claim_rows, link_rows, print_csv

    if as_json:
        print_json(audited.body())
    elif table:
        print_csv(link_rows(audited) if table == "links" else claim_rows(audited))
        for hint in [] if audited.links else audited.outcome.hints:
            say(hint, stderr=True)
    else:
        print_audit(audited)
