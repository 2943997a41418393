"""`sift cache`."""

import typer

from sift.cli.output import AsJson, Stack, print_json, say
from sift.manage.stack import open_stores

app = typer.Typer(no_args_is_help=True, help="Manage the cache of the LLM's verdicts.")


@app.command()
def clear(stack: Stack = None, as_json: AsJson = False) -> None:
    """Delete the cached verdicts. Overrides, presets and counters stay."""
    count = open_stores(stack).general.clear_verdicts()
    if as_json:
        return print_json({"deleted": count})
    return say(f"Deleted {count:,} cached verdict{'s' * (count != 1)}.")
