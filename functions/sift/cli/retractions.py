"""`sift retractions`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from sift.cli.output import AsJson, Stack, print_json, say
from sift.errors import ConfigError
from sift.manage.stack import deployed_variables, find_stack
from sift.settings import RETRACTION_URL_NAMES, environment, load_settings

app = typer.Typer(no_args_is_help=True, help="Manage the index of retracted papers.")


@app.command()
def update(
    file: Annotated[
        Path | None, Option(help="A copy of the Retraction Watch CSV, in place of any download.")
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Accept a list much shorter than the last.")
    ] = False,
    stack: Stack = None,
    as_json: AsJson = False,
) -> None:
    """Build the index from the Retraction Watch list. The download is about 67 MB."""
    from sift.retractions.update import update_from_file, update_from_network
    from sift.wiring import build_index_store

    settings = load_settings(_stack_variables(stack, environment()) if stack else environment())
    store = build_index_store(settings, attempts=3)
    if file:
        summary = update_from_file(store, file, force)
    else:
        sources = settings.retractions_url, settings.europe_pmc_url
        summary = update_from_network(store, *sources, force)
    if as_json:
        print_json(summary)
    else:
        say(
            "{index} is up to date. Papers retracted: {retracted:,}. With an expression of"
            " concern: {concern:,}. With a known PMCID: {pmcids:,}.".format_map(summary)
        )


def _stack_variables(name: str, own: dict[str, str]) -> dict[str, str]:
    """The stack's bucket and download addresses. An address that is set here comes first."""
    deployed, _ = deployed_variables(find_stack(name))
    if "SIFT_BUCKET" not in deployed:
        raise ConfigError(f"{name} keeps no index. Deploy it again with `-c retractions=on`.")
    addresses = {k: v for k, v in (deployed | own).items() if k in RETRACTION_URL_NAMES}
    return addresses | {"SIFT_BUCKET": deployed["SIFT_BUCKET"]}
