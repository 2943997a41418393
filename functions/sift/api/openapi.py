"""The OpenAPI document, made from the endpoints' types."""

import functools
from typing import Any

from pydantic import TypeAdapter

from sift.api.paths import ENDPOINTS, Endpoint
from sift.api.tavily.reply import TavilyError
from sift.models.base import Model
from sift.version import VERSION

_ERRORS = {
    400: "The body is not JSON or is nested too deeply, or a field in Tavily's format is invalid",
    401: "The key is missing or unknown",
    403: "The key or the origin is not allowed",
    413: "The body is too large",
    422: "A field is invalid",
    429: "A rate limit or quota was reached",
    502: "The search engine failed",
    503: "sift is not configured for this, is overloaded, or cannot read its overrides",
    504: "The search engine did not answer in time",
}


class Problem(Model):
    code: str
    message: str


class ErrorReply(Model):
    error: Problem


class Health(Model):
    status: str
    version: str


@functools.cache
def openapi_document(needs_key: bool) -> dict[str, Any]:
    types = [ErrorReply, TavilyError, Health]
    types += [kind for each in ENDPOINTS.values() for kind in (each.request, each.reply)]
    references, definitions = TypeAdapter.json_schemas(
        [(kind, "validation", TypeAdapter(kind)) for kind in types],
        ref_template="#/components/schemas/{model}",
    )

    def body(description: str, kind: Any) -> dict[str, Any]:
        schema = references[kind, "validation"]
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    def post(path: str, endpoint: Endpoint) -> dict[str, Any]:
        error = TavilyError if path.startswith("/tavily/") else ErrorReply
        refusals = {status: body(meaning, error) for status, meaning in _ERRORS.items()}
        return {
            "summary": endpoint.summary,
            "operationId": endpoint.operation_id,
            "requestBody": body("The request", endpoint.request) | {"required": True},
            "responses": {200: body("The judged results", endpoint.reply), **refusals},
            **({"security": [{"bearer": []}]} if needs_key else {}),
        }

    health = {"operationId": "health", "responses": {200: body("sift is running", Health)}}
    paths = {path: {"post": post(path, endpoint)} for path, endpoint in ENDPOINTS.items()}
    bearer = {"bearer": {"type": "http", "scheme": "bearer"}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "sift", "version": VERSION},
        "servers": [{"url": "."}],  # which is right under any stage or custom domain
        "paths": paths | {"/health": {"get": health}},
        "components": {"schemas": definitions["$defs"], "securitySchemes": bearer},
    }
