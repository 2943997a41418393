"""The `sift` command: its subcommands, and how their errors reach the user.

Each subcommand imports the pipeline, boto3 or an extra only when it runs, to keep the others quick.
"""

import json
import logging
import sys
from typing import Annotated

import typer

from sift.cli import (
    audit,
    cache,
    doctor,
    explain,
    keys,
    overrides,
    presets,
    report,
    retractions,
    review,
    search,
    serve,
    training,
    verify,
)
from sift.cli.output import print_json, say
from sift.errors import ConfigError, Fault, InputError, SiftError
from sift.version import VERSION

# The help is plain because Typer's Rich layout prints <bool> beside every flag, as if it took a
# value. A list of commands shows the first sentence of each docstring, so keep that one short.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(search.search)
app.command()(search.classify)
app.command()(search.read)
app.command()(verify.verify)
app.command()(audit.audit)
app.command()(explain.explain)
app.command()(serve.serve)
app.command()(serve.mcp)
app.command("eval")(training.score)
app.command()(training.train)
app.command()(report.report)
app.command()(review.review)
app.command()(doctor.doctor)
app.add_typer(overrides.app, name="overrides")
app.add_typer(presets.app, name="presets")
app.add_typer(cache.app, name="cache")
app.add_typer(retractions.app, name="retractions")
app.add_typer(keys.app, name="keys")


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Web search for AI agents that says what kind of source each result is, and why."""
    if version:
        say(f"sift {VERSION}")
        raise typer.Exit


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"warning: {record.getMessage()}", "yellow", stderr=True)
        if lost := getattr(record, "lost_observations", None):
            print(json.dumps({"lost_observations": lost}), file=sys.stderr)
        if record.exc_info:
            print(logging.Formatter().formatException(record.exc_info), file=sys.stderr)


def main() -> None:
    logging.getLogger("sift").handlers = [_Warnings(logging.WARNING)]
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="sift")
    except SiftError as error:
        _fail(error)
    except Fault as fault:
        _fail(SiftError(f"Failed: {fault.explain()}"))
    except OSError as error:
        _fail(InputError(f"{error.filename or 'Error'}: {error.strerror or error}."))


def _fail(error: SiftError) -> None:
    if "--json" in sys.argv:
        print_json(error.body())
    first, *rest = str(error).split("\n") if isinstance(error, ConfigError) else [str(error)]
    say(f"error: {first}", "red", stderr=True)
    for line in rest:
        say(line, stderr=True)
    sys.exit(2 if isinstance(error, InputError) else 1)
