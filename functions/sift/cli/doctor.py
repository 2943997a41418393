"""`sift doctor`."""

import logging
from typing import Annotated

import typer
from rich.text import Text
from typer import Option

from sift.cli.output import AsJson, Stack, print_json, say, say_beside

_STYLES = {"ok": "green", "warn": "yellow", "fail": "bold red", "skip": "dim"}


def doctor(
    stack: Stack = None,
    url: Annotated[str | None, Option(help="An endpoint to try, with SIFT_API_KEY if set.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check each part of the set-up, and say how to mend it. Calls each engine and the LLM once."""
    from sift.doctor.examine import examine

    logging.getLogger("sift").handlers = [logging.NullHandler()]  # the diagnoses say it all
    diagnoses = []
    for part, diagnosis in examine(stack, url, lambda wait: say(wait, stderr=True)):
        diagnoses.append({"part": part, **diagnosis._asdict()})
        if not as_json:
            label = Text(f"{diagnosis.status:<5}{part:<13}", _STYLES[diagnosis.status])
            mend = f" To mend: {diagnosis.mend}" if diagnosis.mend else ""
            say_beside(label, diagnosis.detail + mend)
    if as_json:
        print_json(diagnoses)
    raise typer.Exit(int(any(diagnosis["status"] == "fail" for diagnosis in diagnoses)))
