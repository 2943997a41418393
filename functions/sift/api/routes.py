"""The routes. Each parses, calls the pipeline and renders."""

import functools
import json
from typing import Any

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.exceptions import NotFoundError
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError

from sift.api.oauth.resource import METADATA_PATHS, Resource
from sift.api.paths import METHODS
from sift.api.resolver import Resolver, json_response
from sift.api.tavily.reply import TavilyError, TavilyReply, tavily_error, tavily_reply
from sift.api.tavily.request import TavilyRequest
from sift.api.telemetry import run_and_record
from sift.errors import InputError, SiftError
from sift.models.base import Model
from sift.models.problems import describe
from sift.operations.operation import Operation
from sift.operations.table import OPERATIONS
from sift.version import VERSION


class Problem(Model):
    code: str
    message: str


class ErrorReply(Model):
    error: Problem


class Health(Model):
    status: str
    version: str


def _documented(description: str, model: type) -> Any:
    return {"description": description, "content": {"application/json": {"model": model}}}


_ERRORS = {
    400: "The body is not JSON, or is nested too deeply",
    401: "The key is missing or unknown",
    403: "The key or the origin is not allowed",
    413: "The body is too large",
    422: "A field is invalid",
    429: "A rate limit or quota was reached",
    502: "The search engine failed",
    503: "sift is not configured for this, or is overloaded",
    504: "The search engine did not answer in time",
}
_REFUSALS = {status: _documented(meaning, ErrorReply) for status, meaning in _ERRORS.items()}
_AS_TAVILY = {
    200: _documented("The results that are not blocked", TavilyReply),
    **{status: _documented(meaning, TavilyError) for status, meaning in _ERRORS.items()},
    400: _documented("The body is not JSON, or a field is invalid", TavilyError),
    422: _documented("Never sent: an invalid field is a 400 here", TavilyError),
}
_BEARER: list[dict[str, list[str]]] = [{"bearer": []}]

app = Resolver()


def _add_route(operation: Operation) -> None:
    def answer(request: Any) -> Response[str]:
        return json_response(200, operation.render(run_and_record(request, app.call)))

    answer.__annotations__["request"] = operation.request  # Powertools parses the body as this
    app.post(
        f"/{operation.name}",
        summary=operation.summary,
        operation_id=operation.tool.name,
        responses={200: _documented("The judged results", operation.reply), **_REFUSALS},
        security=_BEARER,
    )(answer)


for _operation in OPERATIONS.values():
    _add_route(_operation)


@app.post(
    "/tavily/search",
    summary="Search in Tavily's format, with the verdict at the start of each result's content",
    operation_id="tavily_search",
    responses=_AS_TAVILY,
    security=_BEARER,
)
def tavily_search(request: TavilyRequest) -> Response[str]:
    return json_response(200, tavily_reply(run_and_record(request.as_search(), app.call)))


@app.post("/mcp", include_in_schema=False, enable_validation=False)
def mcp() -> Response[str]:
    from sift.mcp.http import answer_post

    event, call = app.current_event, app.call
    status, body = answer_post(event["body"], event["headers"], lambda r: run_and_record(r, call))
    return json_response(status, body) if body else Response(status, body="")


@app.get(
    "/health",
    summary="Show that the function runs; calls no dependency",
    operation_id="health",
    responses={200: _documented("It runs", Health)},
)
def health() -> Response[str]:
    return json_response(200, {"status": "ok", "version": VERSION})


@app.get("/openapi.json", include_in_schema=False)
def openapi() -> Response[str]:
    behind_gateway = bool(app.current_event["requestContext"]["apiId"])
    return json_response(200, _openapi_document(behind_gateway))


@app.get(METADATA_PATHS[0], include_in_schema=False)
@app.get(METADATA_PATHS[1], include_in_schema=False)
def oauth_metadata() -> Response[str]:
    # Some clients drop a configured key once they see this, so it is served only with OAuth on.
    resource = Resource.from_variables()
    if not (resource and app.current_event["requestContext"]["apiId"]):
        raise NotFoundError
    return json_response(200, resource.metadata())


@functools.cache
def _openapi_document(needs_key: bool) -> Any:
    from aws_lambda_powertools.event_handler.openapi.models import HTTPBearer

    schemes: Any = {"bearer": HTTPBearer()}
    document = json.loads(
        app.get_openapi_json_schema(title="sift", version=VERSION, security_schemes=schemes)
    )
    if not needs_key:
        for path in document["paths"].values():
            path.get("post", {}).pop("security", None)
    # A relative server is right under any stage or custom domain.
    return {**document, "servers": [{"url": "."}]}


@app.not_found
def unknown_route(_: NotFoundError) -> Response[str]:
    path = app.current_event.path.rstrip("/")
    if method := METHODS.get(path):
        error = InputError(f"{path} takes {method} only.", "method_not_allowed", 405)
        return _refusal(error, Allow=method)
    routes = ", ".join(f"{method} {path}" for path, method in METHODS.items())
    return _refusal(InputError(f"The routes are {routes}.", "not_found", 404))


@app.exception_handler(RequestValidationError)  # type: ignore[untyped-decorator]
def invalid_request(error: RequestValidationError) -> Response[str]:
    return _refusal(InputError(describe(error.errors())))


@app.exception_handler(SiftError)  # type: ignore[untyped-decorator]
def refused(error: SiftError) -> Response[str]:
    return _refusal(error, **error.headers())


def _refusal(error: SiftError, **headers: str) -> Response[str]:
    status, body = status_and_body(error, app.current_event.path)
    return json_response(status, body, **headers)


def status_and_body(error: SiftError, path: str) -> tuple[int, dict[str, Any]]:
    """An error, in the format that the route's clients read."""
    return tavily_error(error) if path.startswith("/tavily/") else (error.status, error.body())
