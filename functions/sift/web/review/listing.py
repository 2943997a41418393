"""Overrides: list, search, remove, import and export them."""

import heapq

from flask import Blueprint
from werkzeug import Response

from sift.errors import InputError
from sift.manage.overrides import changes, files
from sift.manage.overrides.entries import read_caller, read_subject
from sift.models.overrides import Override, key_of
from sift.web.review.correcting import DELAY, finished, seen
from sift.web.review.desk import Done, desk, given, searched_for, uploaded
from sift.web.review.screens import screen

routes = Blueprint("listing", __name__)
_SHOWN = 100


@routes.get("/overrides")
def overrides() -> str:
    stored, text = desk().overrides(), searched_for().lower()
    page = int(given("page")) if given("page").isdecimal() and len(given("page")) < 6 else 0
    found = [key for key, value in stored.items() if text in f"{key} {value}".lower()]
    newest = heapq.nlargest((page + 1) * _SHOWN, sorted(found), key=lambda k: _made_at(stored[k]))
    rows = [(Override.from_stored(k, stored[k]), stored[k]) for k in newest[page * _SHOWN :]]
    counts = {"found": len(found), "total": len(stored), "more": len(found) > len(newest)}
    made = [(t, done) for t, done in list(desk().done.items()) if done.change and done.change.after]
    return screen("overrides", rows=rows, page=page, undoable=made[::-1][:20], **counts)


@routes.post("/overrides/remove")
def remove() -> Response:
    subject, caller = read_subject(given("subject")), read_caller(given("caller"))
    change = changes.remove(desk().store, subject, caller, seen(key_of(subject, caller)))
    return finished(Done(f"Removed the override on {subject}. {DELAY}", change))


@routes.post("/overrides/import")
def import_file() -> Response:
    found = files.read_file(uploaded(), files.Defaults(given("action"), None, None, None))
    try:
        change, said = files.save_list(desk().store, found, bool(given("replace")))
    except InputError as error:
        raise InputError(" ".join([str(error), *found.problems[:5]])) from error
    said = said.replace("; see --replace", "")
    return finished(Done(f"{said} {DELAY}", change, tuple(found.problems[:_SHOWN])))


@routes.get("/overrides.csv")
def export() -> Response:
    text = files.to_csv(files.listed(desk().overrides()))
    download = {"Content-Disposition": "attachment; filename=overrides.csv"}
    return Response(text.encode("utf-8-sig"), headers=download, mimetype="text/csv")


def _made_at(value: str) -> str:
    return "".join(value.split("\t")[3:4])
