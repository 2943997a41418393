"""What the screens work on: this machine's data, or a stack's."""

import re
import secrets
from functools import cached_property
from typing import NamedTuple, cast

from flask import current_app, request

from sift.errors import InputError
from sift.inputs.files import UserFile
from sift.manage.explain import unlogged
from sift.manage.overrides.changes import Change
from sift.manage.reports import activity
from sift.manage.reports.athena import AthenaLog
from sift.manage.reports.catalog import Log, first_day, saved_queries
from sift.manage.reports.local import LocalLog
from sift.manage.stack import find_stack, open_stores, variables_of
from sift.observations.sinks import LOG_NAME
from sift.pipeline.pipeline import Pipeline
from sift.settings import Settings, environment, load_settings
from sift.stores.overrides import StoredOverrides
from sift.text.plain import one_line
from sift.wiring import build_pipeline

SPANS = (1, 7, 30, 90, 365)  # in days
_USUAL_SPAN = 30
_REPORTS = ("blocked", "doubtful", "tier_mix")


class Done(NamedTuple):
    message: str
    change: Change | None = None
    problems: tuple[str, ...] = ()


class Desk:
    def __init__(self, stack: str | None) -> None:
        self.stack, self.store = stack, open_stores(stack).overrides
        self.reports = {name: saved_queries()[name] for name in _REPORTS}
        self.log: Log = AthenaLog(find_stack(stack)) if stack else self._local_log()
        self.done: dict[str, Done] = {}  # by a token, for as long as the page is served
        self._stored: StoredOverrides | None = None

    def overrides(self) -> dict[str, str]:
        self._stored = stored = self.store.read(self._stored)
        return stored.entries

    def remember(self, done: Done) -> str:
        self.done[token := secrets.token_hex(8)] = done
        return token

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self._variables)

    def pipeline(self) -> Pipeline:
        """It sees a correction at once, where a server may take a minute."""
        self._pipeline.overrides.expire()
        return self._pipeline

    @cached_property
    def _pipeline(self) -> Pipeline:
        return unlogged(build_pipeline(self._variables))

    @cached_property
    def _variables(self) -> dict[str, str]:
        return variables_of(self.stack)

    def _local_log(self) -> LocalLog:
        sql = [*activity.SQL, *(query.sql for query in self.reports.values())]
        return LocalLog(load_settings(environment()).folder / LOG_NAME, sql, memory="2GB")


def desk() -> Desk:
    return cast(Desk, current_app.extensions["desk"])


def given(name: str, limit: int = 600) -> str:
    """A field of the form or of the address, as one line."""
    return one_line(request.values.get(name, ""), limit)


def searched_for() -> str:
    """The search box's text. A pasted address loses what the log and the overrides do not keep."""
    return re.sub(r"^(https?://)?(www\.)?|/$", "", given("text", 200), flags=re.I)


def days() -> int:
    return next((span for span in SPANS if str(span) == given("days")), _USUAL_SPAN)


def since() -> str:
    return first_day(days())


def uploaded() -> UserFile:
    if not (file := request.files.get("file")) or not file.filename:
        raise InputError("Choose a file first.")
    return UserFile(one_line(file.filename, 200), file.read())
