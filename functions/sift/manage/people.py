"""Enrolling people. Their issuer knows each by a subject, which is the `sub` claim of a token."""

import contextlib
import json
import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sift.api.oauth.people import NOT_ENROLLED
from sift.errors import ConfigError, Fault, InputError
from sift.manage.keys import Keyring
from sift.manage.stack import Outputs, operator_client, read_outputs
from sift.stores.paging import pages

WAITING_DAYS = 7


class SignInOutputs(NamedTuple):
    """What a stack with OAuth adds to its outputs. The last two are Cognito's."""

    mcp_url: str
    issuer: str
    sign_in_log: str
    user_pool: str = ""
    client_id: str = ""


class Account(NamedTuple):
    subject: str
    has_signed_in: bool


class Refused(NamedTuple):
    last_tried: str
    subject: str
    known_as: str


def find_sign_in(stack_name: str) -> SignInOutputs:
    values = read_outputs(stack_name)
    found = SignInOutputs(*(values.get(Outputs.key(field), "") for field in SignInOutputs._fields))
    if not found.issuer:
        raise ConfigError(
            f"{stack_name} takes keys only. To let people sign in, deploy it with the context"
            " setting oauth; see docs/guides/deployment.md."
        )
    return found


def enrol_subject(keyring: Keyring, sign_in: SignInOutputs, name: str, subject: str) -> None:
    subject = subject.strip()
    if not (0 < len(subject) <= 255 and subject.isprintable()):
        raise InputError("--subject takes the sub claim of the person's tokens: 1-255 characters.")
    keyring.enrol(name, sign_in.issuer, subject)


def enrol_user(keyring: Keyring, sign_in: SignInOutputs, name: str, email: str) -> bool:
    """Enrols a person through the stack's Cognito pool. Returns whether they were invited."""
    if not sign_in.user_pool:
        raise InputError(
            f"Give --subject, the id by which {sign_in.issuer} knows this person. Once they have"
            " tried to connect, `sift keys waiting` shows it."
        )
    if not re.fullmatch(r"[^@\s]{1,64}@[^@\s]{1,63}", email):
        raise InputError("Give the person's e-mail address, as the name or with --email.")
    keyring.check_name(name)  # before an account is made for nothing
    pool = Pool(sign_in.user_pool)
    account = pool.find(email) or pool.add(email)
    keyring.enrol(name, sign_in.issuer, account.subject)
    if account.has_signed_in:
        return False
    try:
        pool.invite(email)
    except Fault:
        keyring.revoke(name)  # so that the same command can be run again
        raise
    return True


class Pool:
    """The stack's Cognito user pool."""

    def __init__(self, pool_id: str) -> None:
        self._id = pool_id
        self._cognito = operator_client("cognito-idp")

    def find(self, email: str) -> Account | None:
        try:
            found = self._cognito.call("admin_get_user", UserPoolId=self._id, Username=email)
        except Fault as fault:
            if fault.detail.startswith("UserNotFoundException"):
                return None
            raise
        invited_only = found["UserStatus"] == "FORCE_CHANGE_PASSWORD"
        return Account(_subject(found["UserAttributes"]), not invited_only)

    def add(self, email: str) -> Account:
        """Creates the account with no e-mail, so that nobody is invited whose enrolment fails."""
        # Cognito resets a forgotten password only through an address that is marked as verified.
        attributes = {"email": email, "email_verified": "true"}
        made = self._create(
            email,
            MessageAction="SUPPRESS",
            UserAttributes=[{"Name": name, "Value": value} for name, value in attributes.items()],
        )
        return Account(_subject(made["User"]["Attributes"]), has_signed_in=False)

    def invite(self, email: str) -> None:
        """Cognito e-mails a new temporary password."""
        self._create(email, MessageAction="RESEND", DesiredDeliveryMediums=["EMAIL"])

    def _create(self, email: str, **options: Any) -> dict[str, Any]:
        return self._cognito.call(
            "admin_create_user", UserPoolId=self._id, Username=email, **options
        )


def waiting_people(keyring: Keyring, sign_in: SignInOutputs) -> list[Refused]:
    """Those who lately showed a valid token and were never enrolled. Latest first."""
    latest: dict[str, Refused] = {}
    for event in sorted(_refusals(sign_in.sign_in_log), key=lambda event: event["timestamp"]):
        when = datetime.fromtimestamp(event["timestamp"] / 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        with contextlib.suppress(ValueError, KeyError, TypeError):  # some other line has the word
            line = json.loads(event["message"])
            if line["issuer"] == sign_in.issuer:
                latest[line["subject"]] = Refused(when, line["subject"], line["known_as"])
    enrolled = keyring.ever_enrolled(sign_in.issuer)
    return sorted((p for p in latest.values() if p.subject not in enrolled), reverse=True)


def _refusals(log_group: str) -> Iterator[dict[str, Any]]:
    logs = operator_client("logs")
    search = {
        "logGroupName": log_group,
        "filterPattern": f'"{NOT_ENROLLED}"',
        "startTime": int(time.time() - WAITING_DAYS * 86400) * 1000,
    }
    for page in pages(logs.call, "filter_log_events", "nextToken", "nextToken", **search):
        yield from page["events"]


def _subject(attributes: list[dict[str, str]]) -> str:
    return next(attribute["Value"] for attribute in attributes if attribute["Name"] == "sub")
