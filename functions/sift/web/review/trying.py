"""Try: a search or an address as an agent would get it, and the audit of a report."""

import json
import re

from flask import Blueprint

from sift.errors import SiftError
from sift.manage.explain import explain
from sift.manage.overrides.entries import read_caller
from sift.models.requests import Request, SearchRequest
from sift.operations.audit.run import Options, audit
from sift.operations.classify import ClassifyRequest
from sift.operations.reply import reply_to
from sift.pipeline.timetable import Call
from sift.urls.address import parse_url
from sift.urls.suffixes import is_top_level
from sift.web.audit_page import audit_context
from sift.web.review.desk import desk, given, uploaded
from sift.web.review.screens import screen

routes = Blueprint("trying", __name__)


@routes.get("/try")
def run() -> tuple[str, int]:
    if not (text := given("text", 4096)):
        return screen("try", outcome=None), 200
    try:
        request, pipeline = _request(text, bool(given("read"))), desk().pipeline()
        outcome = pipeline.run(request, Call(read_caller(given("caller")) or "local"))
    except SiftError as error:
        return screen("try", outcome=None, problem=str(error)), error.status
    results = [(item, list(explain(pipeline, outcome, item))) for item in outcome.returned]
    reply = json.dumps(reply_to(outcome), indent=2, ensure_ascii=False)
    return screen("try", outcome=outcome, results=results, reply=reply, back=f"try:{text}"), 200


@routes.post("/audit")
def audit_report() -> tuple[str, int]:
    try:
        options = Options(read=bool(given("read")))
        audited = audit([uploaded()], options, desk().pipeline(), desk().settings)
    except SiftError as error:
        return screen("try", outcome=None, problem=str(error)), error.status
    return screen("audit", **audit_context(audited)), 200


def _request(text: str, read: bool) -> Request:
    """With no scheme, an address must have a real ending, since "node.js" is a query."""
    bare = re.fullmatch(r"[\w.-]+\.([a-z]{2,})(/\S*)?", text, re.I)
    if parse_url(text) and (
        re.match("https?://", text) or (bare and is_top_level(bare[1].lower()))
    ):
        return ClassifyRequest.parse({"results": [text], "read": int(read)})
    return SearchRequest.parse({"query": text, "thorough": read})
