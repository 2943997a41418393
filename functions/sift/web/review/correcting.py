"""Correct: see what an override would change, save it, and undo it."""

from flask import Blueprint, redirect, request
from werkzeug import Response

from sift.errors import InputError
from sift.manage.overrides import changes
from sift.manage.overrides.entries import read_override, read_subject
from sift.manage.overrides.impact import impact_of
from sift.manage.reports.activity import callers
from sift.models.overrides import Override
from sift.rules.overrides import spares_subdomains
from sift.stores.overrides import Conflict
from sift.web.review.desk import Done, desk, given, since
from sift.web.review.screens import screen, to

routes = Blueprint("correcting", __name__)
_FIELDS = ("subject", "action", "tier", "note", "caller")
DELAY = "Running servers notice within a minute."


@routes.get("/correct")
def preview() -> tuple[str, int]:
    """With no action or tier yet, it is only the form."""
    if not (given("action") or given("tier") or given("preview")):
        return _form(), 200
    try:
        return _form(_typed()), 200
    except InputError as error:
        return _form(problem=str(error)), error.status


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
    token, back = desk().remember(done), given("back")
    if back.startswith("sites:"):
        return redirect(to("sites.most_often", show=back[6:], done=token), 303)
    if back.startswith("request:"):
        return redirect(to("activity.one", id=back[8:], done=token), 303)
    return redirect(to("listing.overrides", done=token), 303)


def _typed() -> Override:
    subject, action, tier, note, caller = map(given, _FIELDS)
    return read_override(subject, action, tier, note, caller)


def _form(override: Override | None = None, problem: str | None = None) -> str:
    stored = desk().overrides()
    value = override and stored.get(override.key)
    return screen(
        "correct",
        override=override,
        problem=problem,
        seen=value or "",
        replaces=override and value and Override.from_stored(override.key, value),
        impact=override and impact_of(override, stored, desk().log, since()),
        spares_subdomains=override and spares_subdomains(override),
        narrower=_narrower(given("url", 4096)),
        callers=callers(desk().log, since()),
    )


def _narrower(url: str) -> list[str]:
    """The subjects that cover the result which is being corrected, widest first."""
    try:
        parts = read_subject(url.partition("?")[0].partition("#")[0]).split("/")
    except InputError:
        return []
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
