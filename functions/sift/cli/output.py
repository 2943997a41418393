"""Printing for people. Whatever came from outside is shown as text, never as markup."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sift.parsing.text import one_line

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Stack = Annotated[
    str | None, typer.Option(help="The name of a deployed stack, instead of this machine.")
]


def console(stderr: bool = False) -> Console:
    # A pipe has no width, and cutting rows at 80 columns would lose text.
    wide = None if (sys.stderr if stderr else sys.stdout).isatty() else 140
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=wide)


def say(message: str, style: str = "", stderr: bool = False) -> None:
    console(stderr).print(one_line(message, 2000), style=style, soft_wrap=True)


def print_json(document: Any) -> None:
    sys.stdout.buffer.write(json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n")


def table(headers: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None) -> Table:
    rows = list(rows)
    grid = Table(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    grid.show_edge = grid.pad_edge = False
    grid.collapse_padding = True
    grid.min_width = len(title or "")
    for index, header in enumerate(headers):
        numeric = any(type(row[index]) in (int, float) for row in rows)
        grid.add_column(header, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        grid.add_row(*(cell if isinstance(cell, Text) else Text(_shown(cell)) for cell in row))
    return grid


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else one_line(str(value), 300)
