"""`sift presets`."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from sift.cli.output import AsJson, Stack, console, print_json, say, table
from sift.cli.report import Days, Log, ask
from sift.judges.presets.buckets import BUCKETS, STEP_ASIDE
from sift.judges.presets.editing import add_preset, remove_preset
from sift.judges.presets.index import Presets
from sift.manage.reports.catalog import saved_queries
from sift.manage.reports.promotion import Candidate, candidates
from sift.manage.stack import open_stores
from sift.models.verdicts import TRUSTED_TIERS
from sift.publishers.records import is_vouched_for

app = typer.Typer(
    no_args_is_help=True, help="Edit the verdicts that are stored for well-known sites."
)

Pattern = Annotated[str, Argument(help="A domain, or a domain and a path: example.com/docs.")]
_DELAY = "Running servers notice within a minute."


@app.command("list")
def list_presets(
    containing: Annotated[str, Argument(help="Only entries that hold this text.")] = "",
    mine: Annotated[bool, Option("--mine", help="Only your additions and removals.")] = False,
    stack: Stack = None,
    as_json: AsJson = False,
) -> None:
    """List the presets in force."""
    presets = Presets(*open_stores(stack).general.read_presets())
    rows = [
        {
            "pattern": pattern,
            "bucket": bucket,
            "tier": BUCKETS[bucket].tier if bucket in BUCKETS else None,
            "origin": "operator" if pattern in presets.edits else "shipped",
        }
        for pattern, bucket in sorted((presets.edits if mine else presets.entries).items())
        if containing.lower() in pattern and (mine or presets.edits.get(pattern) != STEP_ASIDE)
    ]
    if as_json:
        print_json(rows)
    elif rows:
        console().print(table(list(rows[0]), [list(row.values()) for row in rows]))
    else:
        say("No presets match.")


@app.command()
def add(
    pattern: Pattern,
    bucket: Annotated[str, Argument(help=f"One of {', '.join(BUCKETS)}.")],
    stack: Stack = None,
) -> None:
    """Add a preset, or change one."""
    added = add_preset(open_stores(stack).general, pattern, bucket)
    say(f"{added} is now {BUCKETS[bucket].tier} ({bucket}). {_DELAY}")
    say("A preset steps aside when in doubt. For the last word, use `sift overrides add`.", "dim")


@app.command()
def remove(pattern: Pattern, stack: Stack = None) -> None:
    """Leave a domain or a path to the judge."""
    say(f"The judge now decides {remove_preset(open_stores(stack).general, pattern)}. {_DELAY}")


@app.command()
def promote(
    stack: Stack = None,
    log: Log = None,
    days: Days = 90,
    yes: Annotated[bool, Option("--yes", "-y", help="Add them without asking.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make presets of the domains that the LLM always judges alike. It asks you first."""
    store = open_stores(stack).general
    (answer,) = ask([saved_queries()["preset_candidates"]], stack, log, days)
    ready = candidates(answer, Presets(*store.read_presets()))
    if ready and not as_json:
        console().print(table(["domain", "bucket", "tier", "pages", "lowest confidence"], ready))
        if unknown := [c.domain for c in ready if _would_be_vouched_for(c)]:
            say(f"Adding these makes sift vouch for {', '.join(unknown)}.", "yellow")
    confirmed = bool(ready) and (yes or (not as_json and _agrees(len(ready))))
    if confirmed:
        for candidate in ready:
            add_preset(store, candidate.domain, candidate.bucket)
    if as_json:
        print_json({"candidates": [c._asdict() for c in ready], "added": confirmed})
    elif ready:
        say(f"Added {len(ready)}. {_DELAY}" if confirmed else "Nothing added. --yes adds them.")
    else:
        say(
            "No domain is ready. One needs 10 searched pages that the LLM judged alike, and surely."
        )


def _would_be_vouched_for(candidate: Candidate) -> bool:
    return candidate.tier in TRUSTED_TIERS and not is_vouched_for(candidate.domain)


def _agrees(count: int) -> bool:
    print(f"Add {count} preset{'s' * (count > 1)}? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
