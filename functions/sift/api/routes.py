"""The routes. Each parses, calls the pipeline and renders."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sift.api.oauth.resource import METADATA_PATHS, Resource
from sift.api.openapi import openapi_document
from sift.api.paths import ENDPOINTS, METHODS
from sift.api.telemetry import run_and_record
from sift.errors import InputError
from sift.inputs.documents import load_json
from sift.pipeline.timetable import Call
from sift.version import VERSION


class Incoming(NamedTuple):
    """An HTTP request. Its body is read as JSON whatever its type: `curl -d` calls it a form."""

    method: str
    path: str  # with no final slash
    headers: dict[str, str]  # with names in lower case
    body: bytes
    behind_gateway: bool


class WrongMethod(InputError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} takes {METHODS[path]} only.", "method_not_allowed", 405)
        self.headers = {"Allow": METHODS[path]}


def answer(asked: Incoming, call: Call) -> tuple[int, Mapping[str, Any] | None]:
    """The status and the body. Raises `SiftError`."""
    # Some clients drop a configured key once they see this, so it is served only with OAuth on.
    wants_metadata = asked.method == "GET" and asked.path in METADATA_PATHS
    if wants_metadata and asked.behind_gateway and (resource := Resource.from_variables()):
        return 200, resource.metadata()
    if asked.path not in METHODS:
        routes = ", ".join(f"{method} {path}" for path, method in METHODS.items())
        raise InputError(f"The routes are {routes}.", "not_found", 404)
    if asked.method != METHODS[asked.path]:
        raise WrongMethod(asked.path)
    if endpoint := ENDPOINTS.get(asked.path):
        request = endpoint.parse(load_json(asked.body, "The request") if asked.body else None)
        return 200, endpoint.render(run_and_record(request, call))
    if asked.path == "/mcp":
        from sift.mcp.dispatch import dispatch

        return dispatch(asked.body, asked.headers, lambda request: run_and_record(request, call))
    if asked.path == "/openapi.json":
        return 200, openapi_document(needs_key=asked.behind_gateway)
    return 200, {"status": "ok", "version": VERSION}
