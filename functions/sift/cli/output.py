"""Printing for people. Whatever came from outside is shown as text, never as markup."""

import contextlib
import functools
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.segment import Segments
from rich.text import Text

from sift.cli.tables import Table
from sift.cli.wrapping import hang
from sift.text.plain import one_line

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for a program to read.")]
Stack = Annotated[
    str | None, typer.Option(help="The name of a deployed stack, instead of this machine.")
]
_PIPE_WIDTH = 140
_LEAST_WIDTH = 20


def console(stderr: bool = False) -> Console:
    # With soft wrapping Rich crops nothing, so a URL that is wider than the screen stays whole.
    out = Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
    out.width = max(out.width, _LEAST_WIDTH) if _has_width(out) else _PIPE_WIDTH
    return out


def say(message: str, style: str = "", stderr: bool = False) -> None:
    say_beside(Text(), message, style, stderr)


def say_beside(label: Text, message: str, style: str = "", stderr: bool = False) -> None:
    """Prints a labelled message. In a pipe with no COLUMNS it stays on one line, for grep."""
    out = console(stderr)
    text = Text(one_line(message, 10_000), style)
    print_lines(out, hang(label, text, out.width if _has_width(out) else sys.maxsize))


def print_lines(out: Console, lines: Iterable[Text]) -> None:
    """Lines that are already wrapped, in one write."""
    out.print(Segments(part for line in lines for part in line.render(out, end="\n")), end="")


def print_json(document: Any) -> None:
    sys.stdout.buffer.write(json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n")


def table(headers: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None) -> Table:
    cells = [[_cell(value) for value in row] for row in rows]
    return Table([Text(header, "bold") for header in headers], cells, title)


def _has_width(out: Console) -> bool:
    return out.file.isatty() or os.environ.get("COLUMNS", "").isdecimal()


def _cell(value: Any) -> Text:
    if isinstance(value, Text):
        return value
    shown = f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)
    return Text(one_line(shown, 10_000), justify="right" if type(value) in (int, float) else None)


@contextlib.contextmanager
def progress(label: str, total: int) -> Iterator[Callable[..., None]]:
    """A bar on standard error, if that is a terminal. It gives the function that advances it."""
    from rich.progress import Progress

    screen = console(stderr=True)
    with Progress(console=screen, transient=True, disable=not screen.file.isatty()) as bar:
        yield functools.partial(bar.advance, bar.add_task(label, total=total))
