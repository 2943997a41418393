"""Rendering a screen."""

from typing import Any

from flask import request, url_for

from sift.models.overrides import ACTIONS
from sift.web.looks import templates
from sift.web.review.desk import SPANS, days, desk, given


def screen(name: str, **values: Any) -> str:
    shared = {
        "to": to,
        "given": given,
        "secret": request.args["secret"],
        "here": request.blueprint,
        "stack": desk().stack,
        "done": desk().done.get(given("done")),
        "back": given("back"),  # the screen that a correction returns to
        "problem": None,
        "days": days(),
        "spans": SPANS,
        "actions": ACTIONS,
    }
    return templates().get_template(f"review/{name}.html").render(shared | values)


def to(endpoint: str, **fields: Any) -> str:
    """A screen's address. It keeps the span of days, and leaves out empty fields."""
    fields = {"days": given("days"), **fields}
    return url_for(endpoint, **{name: value for name, value in fields.items() if value})
