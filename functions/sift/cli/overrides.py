"""`sift overrides`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from sift.cli.output import AsJson, Stack, console, print_json, say, table
from sift.inputs.files import UserFile
from sift.manage.overrides import changes, files
from sift.manage.overrides.entries import read_caller, read_override, read_subject
from sift.manage.stack import open_stores
from sift.models.overrides import Override
from sift.rules.overrides import spares_subdomains
from sift.stores.files import write_atomically

app = typer.Typer(no_args_is_help=True, help="Block, trust or correct a domain, a path or a tier.")

Subject = Annotated[str, Argument(help="example.com, example.com/docs or tier:affiliate.")]
Action = Annotated[str | None, Option(help="keep, tag, block or hide.")]
Tier = Annotated[str | None, Option(help="The tier to give, in place of a judge's.")]
Note = Annotated[str | None, Option(help="The reason that agents will see.")]
Caller = Annotated[str | None, Option(help="Only for this caller, instead of everyone.")]
_SHOWN = 500
_DELAY = "Running servers notice within a minute."


@app.command()
def add(
    subject: Subject,
    action: Action = None,
    tier: Tier = None,
    note: Note = None,
    caller: Caller = None,
    stack: Stack = None,
) -> None:
    """Add an override, or replace the one on this subject."""
    override = read_override(subject, action, tier, note, caller)
    for replaced in changes.save(open_stores(stack).overrides, [override]).replaced:
        say(f"This replaces: {replaced.effect}.")
    who = override.caller or "everyone"
    say(f"{override.subject} is now {override.effect}, for {who}. {_DELAY}")
    if spares_subdomains(override):
        say(f"Anyone can publish under {override.host}, so this does not cover its subdomains.")


@app.command("list")
def list_overrides(
    containing: Annotated[str, Argument(help="Only subjects that hold this text.")] = "",
    stack: Stack = None,
    as_json: AsJson = False,
) -> None:
    """List the overrides."""
    found = [override for override in _all(stack) if containing.lower() in override.subject]
    if as_json:
        print_json([override._asdict() for override in found])
    elif found:
        rows = [(*override[:-1], (override.made_at or "")[:10]) for override in found[:_SHOWN]]
        used = [n for n in range(len(Override._fields)) if any(row[n] for row in rows)]
        names = [Override._fields[n].removesuffix("_at") for n in used]
        console().print(table(names, [[row[n] for n in used] for row in rows]))
        if more := len(found[_SHOWN:]):
            say(f"{more:,} more. Give part of a subject, or use --json or export.", "dim")
    else:
        say("No overrides match." if containing else "There are no overrides.")


@app.command()
def remove(subject: Subject, caller: Caller = None, stack: Stack = None) -> None:
    """Remove an override."""
    subject, caller = read_subject(subject), read_caller(caller)
    changes.remove(open_stores(stack).overrides, subject, caller)
    say(f"Removed the override on {subject}. {_DELAY}")


@app.command("import")
def import_file(
    file: Annotated[Path, Argument(help="A list of sites or rules, or CSV. - is stdin.")],
    action: Annotated[
        str | None, Option(help="For lines that name none; block by default.")
    ] = None,
    tier: Tier = None,
    note: Note = None,
    caller: Caller = None,
    replace: Annotated[
        bool, Option("--replace", help="Let a line with no action of its own replace your rule.")
    ] = False,
    stack: Stack = None,
) -> None:
    """Add every override in a file. Lines that cannot be used are named, and passed over."""
    found = files.read_file(UserFile.read(file), files.Defaults(action, tier, note, caller))
    for problem in found.problems:
        say(problem, stderr=True)
    _, done = files.save_list(open_stores(stack).overrides, found, replace)
    say(f"{done} {_DELAY}")


@app.command()
def export(
    file: Annotated[Path | None, Argument(help="Where to write, instead of the screen.")] = None,
    stack: Stack = None,
) -> None:
    """Write the overrides as CSV, which `import` reads back."""
    text = files.to_csv(_all(stack))
    if file:
        write_atomically(file, text.encode("utf-8-sig"))  # Excel needs the mark to see UTF-8
    else:
        sys.stdout.buffer.write(text.encode())


def _all(stack: str | None) -> list[Override]:
    return files.listed(open_stores(stack).overrides.read().entries)
