"""The page as a Flask application: its screens, its guard and its errors."""

import logging
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from sift.errors import Fault, SiftError
from sift.inputs.files import MAX_FILE_BYTES
from sift.web.looks import FOLDER
from sift.web.review import activity, correcting, listing, sites, trying
from sift.web.review.access import protect, refusal
from sift.web.review.desk import Desk
from sift.web.review.screens import screen

_ASSETS = {"style.css": "text/css", "review.css": "text/css", "review.js": "text/javascript"}
_HTTP_ERRORS = {
    404: "There is no such screen.",
    413: f"That is over the limit of {MAX_FILE_BYTES:,} bytes.",
}

log = logging.getLogger(__name__)


def review_app(desk: Desk, secret: str, port: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_FILE_BYTES
    app.extensions["desk"] = desk
    app.before_request(lambda: refusal(request, secret, port))
    app.after_request(protect)
    app.url_defaults(lambda _, values: values.update(secret=secret))
    app.add_url_rule(f"/<any({', '.join(map(repr, _ASSETS))}):name>", "asset", _asset)
    for module in (activity, sites, correcting, listing, trying):
        app.register_blueprint(module.routes)
    app.register_error_handler(Exception, _error)
    return app


def _asset(name: str) -> Response:
    return Response((FOLDER / name).read_bytes(), mimetype=_ASSETS[name])


def _error(error: Exception) -> Any:
    if isinstance(error, HTTPException):
        status = error.code or 400
        message = _HTTP_ERRORS.get(status, error.description)
    elif isinstance(error, SiftError):
        status, message = error.status, str(error)
    elif isinstance(error, Fault):
        status, message = 502, f"Failed: {error.explain()}"
    else:
        log.error("The review page failed.", exc_info=error)
        status, message = 500, "sift failed unexpectedly. The terminal that started it says why."
    return screen("error", message=message), status
