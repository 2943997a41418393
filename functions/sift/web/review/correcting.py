"""Correct: see what an override would change, save it, and undo it."""

import contextlib
import zlib

from flask import Blueprint, redirect, request
from werkzeug import Response

from sift.errors import Fault, InputError, SiftError
from sift.manage.overrides import changes
from sift.manage.overrides.entries import read_caller, read_override, read_subject
from sift.manage.overrides.impact import impact_of
from sift.manage.reports.activity import callers
from sift.models.overrides import Override, key_of
from sift.rules.overrides import spares_subdomains
from sift.stores.overrides import Conflict
from sift.web.review.desk import Done, desk, given, since
from sift.web.review.screens import screen, to

routes = Blueprint("correcting", __name__)
_FIELDS = ("subject", "action", "tier", "note", "caller")
_CHANGED_MEANWHILE = "Someone else changed this override while you were editing it. See below."
_WAYS_BACK = {
    "sites": ("sites.most_often", "show"),
    "request": ("activity.one", "id"),
    "try": ("trying.run", "text"),
}
DELAY = "Running servers notice within a minute."


@routes.get("/correct")
def preview() -> tuple[str, int]:
    """With no action or tier asked for yet, it is only the form."""
    if not (given("action") or given("tier") or given("preview")):
        return _form(), 200
    try:
        override = _typed()
    except InputError as error:
        return _form(problem=str(error)), error.status
    was, now = given("was"), _version(override.key)
    is_stale = was != now and was.partition(":")[0] == now.partition(":")[0]
    return _form(override, _CHANGED_MEANWHILE if is_stale else None), 200


@routes.post("/correct")
def save() -> Response | tuple[str, int]:
    override = _typed()
    try:
        change = changes.save(desk().store, [override], seen(override.key))
    except Conflict as conflict:
        return _form(override, str(conflict)), conflict.status
    who = override.caller or "everyone"
    said = f"The override on {override.subject} is now {override.effect}, for {who}."
    return finished(Done(f"{said} {DELAY}", change))


@routes.post("/undo")
def undo() -> Response:
    if not (done := desk().done.get(given("done"))) or not done.change:
        raise InputError("That change has already been undone.")
    changes.undo(desk().store, done.change)
    desk().done.pop(given("done"), None)
    return finished(Done(f"The change is undone. {DELAY}"))


def seen(key: str) -> dict[str, str | None]:
    """The stored value that the operator was shown, which a change must still find."""
    return {key: request.form.get("seen") or None}


def finished(done: Done) -> Response:
    """Back to the screen on which the correction began."""
    name, _, value = given("back", 5000).partition(":")
    endpoint, field = _WAYS_BACK.get(name, ("listing.overrides", "text"))
    return redirect(to(endpoint, done=desk().remember(done), **{field: value}), 303)


def _key() -> str:
    with contextlib.suppress(InputError):
        return key_of(read_subject(given("subject")), read_caller(given("caller")))
    return ""


def _fields() -> dict[str, str]:
    """What was typed. A link that names only an action keeps the stored tier and note."""
    value = desk().overrides().get(key := _key())
    stored = Override.from_stored(key, value)._asdict() if value else {}
    return {n: given(n) if n in request.values else stored.get(n) or "" for n in _FIELDS}


def _typed() -> Override:
    return read_override(**_fields())


def _version(key: str) -> str:
    """Which override a form was filled in from, and in which state."""
    parts = key, desk().overrides().get(key, "")
    return ":".join(str(zlib.crc32(part.encode())) for part in parts)


def _form(override: Override | None = None, problem: str | None = None) -> str:
    stored, impact, known = desk().overrides(), None, []
    try:
        known = callers(desk().log, since())
        impact = override and impact_of(override, stored, desk().log, since())
    except (SiftError, Fault) as error:  # a correction can be made without the log
        problem = problem or f"The log cannot be read, so nothing is counted. {error}"
    value = override and stored.get(override.key)
    return screen(
        "correct",
        override=override,
        fields=_fields(),
        problem=problem,
        was=_version(_key()),
        seen=value or "",
        replaces=override and value and Override.from_stored(override.key, value),
        impact=impact,
        spares_subdomains=override and spares_subdomains(override),
        narrower=_narrower(given("url", 4096)),
        callers=known,
    )


def _narrower(url: str) -> list[str]:
    """The subjects that cover the result which is being corrected, widest first."""
    try:
        parts = read_subject(url.partition("?")[0].partition("#")[0]).split("/")
    except InputError:
        return []
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
