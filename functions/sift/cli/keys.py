"""`sift keys`: who may call a deployed stack."""

from typing import Annotated

import typer
from typer import Argument, Option

from sift.cli.output import AsJson, console, print_json, say, table
from sift.errors import InputError
from sift.manage.keys import AUTHORIZER_CACHE_SECONDS, Key, Keyring
from sift.manage.people import WAITING_DAYS, enrol_subject, enrol_user, find_sign_in, waiting_people
from sift.manage.stack import find_stack

app = typer.Typer(no_args_is_help=True, help="Choose who may call a deployed stack.")

CallerName = Annotated[str, Argument(help="The caller's name, as it will stand in the log.")]
StackName = Annotated[str, Option("--stack", help="The name of the deployed stack.")]


@app.command()
def create(name: CallerName, stack: StackName = "Sift", as_json: AsJson = False) -> None:
    """Make a key, and show it this once."""
    token = Keyring(find_stack(stack)).create(name)
    if as_json:
        print_json({"caller": name, "key": token})
    else:
        say(f"The key for {name}. Keep it now: it cannot be shown again.", stderr=True)
        say("It can take a few minutes to start working.", stderr=True)
        print(token)


@app.command()
def enrol(
    name: CallerName,
    email: Annotated[
        str | None, Option(help="With Cognito: their address, if the name is something else.")
    ] = None,
    subject: Annotated[
        str | None, Option(help="With your own issuer: the sub claim of their tokens.")
    ] = None,
    stack: StackName = "Sift",
    as_json: AsJson = False,
) -> None:
    """Let a person sign in, on a stack with OAuth. Cognito e-mails a newcomer an invitation."""
    if email is not None and subject is not None:
        raise InputError("Give --email or --subject, not both.")
    keyring, sign_in = Keyring(find_stack(stack)), find_sign_in(stack)
    address, invited = (email or name).strip(), False
    if subject is None:
        invited = enrol_user(keyring, sign_in, name, address)
    else:
        enrol_subject(keyring, sign_in, name, subject)
    if as_json:
        print_json({"caller": name, "url": sign_in.mcp_url, "invited": invited})
        return
    say(f"{name} is enrolled. In a few minutes they can connect to {sign_in.mcp_url}")
    if invited:
        say(f"Cognito is sending that URL and a temporary password to {address}.")


@app.command()
def waiting(stack: StackName = "Sift", as_json: AsJson = False) -> None:
    """List the people who signed in lately and were refused. They are not enrolled, or revoked."""
    found = waiting_people(Keyring(find_stack(stack)), find_sign_in(stack))
    if as_json:
        print_json([person._asdict() for person in found])
    elif found:
        console().print(table(["last tried", "subject", "known as"], found))
        say("`sift keys enrol NAME --subject SUBJECT` lets one in.")
        say("Someone you revoked is listed too if they try again, so check who each is.", "yellow")
    else:
        say(f"Nobody who was refused in the last {WAITING_DAYS} days is waiting to be enrolled.")


@app.command("list")
def list_keys(stack: StackName = "Sift", as_json: AsJson = False) -> None:
    """List the callers with a key, and the enrolled people."""
    rows = [_described(key) for key in Keyring(find_stack(stack)).entries()]
    if as_json:
        print_json(rows)
    elif rows:
        columns = list(dict.fromkeys(name for row in rows for name in row))
        console().print(table(columns, [[row.get(name) for name in columns] for row in rows]))
    else:
        say("There are no keys. `sift keys create NAME` makes one.")


@app.command()
def revoke(name: CallerName, stack: StackName = "Sift") -> None:
    """Revoke a caller's key, or a person's enrolment."""
    Keyring(find_stack(stack)).revoke(name)
    say(f"Revoked. Calls from {name} stop working within {AUTHORIZER_CACHE_SECONDS} seconds.")


def _described(key: Key) -> dict[str, str]:
    person = {"issuer": key.issuer, "subject": key.subject} if key.subject else {}
    return {"caller": key.caller, "created": key.created, **person}
