"""The Lambda entry point, for API Gateway REST proxy events."""

import base64
import json
import time
from typing import Any

from sift.api import cors
from sift.api.routes import Incoming, answer
from sift.api.tavily.reply import tavily_error
from sift.api.telemetry import emit, logger
from sift.errors import InputError, SiftError
from sift.pipeline.timetable import Call

GATEWAY_SECONDS = 27  # API Gateway gives up at 29, and a cold start comes out of that
_LAMBDA_MARGIN_SECONDS = 0.3


def lambda_handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    if not isinstance(event, dict) or not {"httpMethod", "path"} <= event.keys():
        error = InputError("The event must be an API Gateway REST proxy event.", status=400)
        return error_response(error, "")
    headers = {name.lower(): value for name, value in (event.get("headers") or {}).items()}
    response = respond({**event, "headers": headers}, context)
    response["headers"] |= cors.reply_headers(headers.get("origin"))
    return response


def respond(event: dict[str, Any], context: Any) -> dict[str, Any]:
    """The event's header names are in lower case."""
    call = Call(_caller(event), time.monotonic(), _seconds_allowed(context))
    logger.thread_safe_append_keys(request_id=getattr(context, "aws_request_id", None))
    method, path, headers = event["httpMethod"], str(event["path"]).rstrip("/"), event["headers"]
    try:
        if cors.is_preflight(method, headers):
            return _response(204, None, cors.preflight_headers(headers["origin"]))
        behind_gateway = bool((event.get("requestContext") or {}).get("apiId"))
        asked = Incoming(method, path, headers, _body(event), behind_gateway)
        return _response(*answer(asked, call), {})
    except SiftError as error:
        return error_response(error, path)
    except Exception:  # noqa: BLE001 - a bug is logged, and the caller still gets JSON
        logger.exception("Unhandled error")
        emit(FailedRequests=1)
        failure = SiftError("sift failed. The cause is in its log.", "internal", 500)
        return error_response(failure, path)


def error_response(error: SiftError, path: str) -> dict[str, Any]:
    """An error, in the format that the route's clients read."""
    if path.startswith("/tavily/"):
        return _response(*tavily_error(error), error.headers)
    return _response(error.status, error.body(), error.headers)


def _response(status: int, body: Any, headers: dict[str, str]) -> dict[str, Any]:
    # UTF-8 costs an agent fewer tokens than \u escapes. A lone surrogate has to stay an escape.
    text = json.dumps(body, ensure_ascii=False, separators=(",", ":")) if body else ""
    text = text.encode(errors="backslashreplace").decode()
    headers = ({"Content-Type": "application/json"} if body else {}) | headers
    return {"statusCode": status, "headers": headers, "body": text, "isBase64Encoded": False}


def _body(event: dict[str, Any]) -> bytes:
    text, encoded = event.get("body") or "", event.get("isBase64Encoded")
    try:
        return base64.b64decode(text) if encoded else text.encode(errors="surrogatepass")
    except ValueError as error:
        raise InputError("The body is not valid base64.", "invalid_json", 400) from error


def _caller(event: dict[str, Any]) -> str:
    try:
        return str(event["requestContext"]["authorizer"]["principalId"])
    except (KeyError, TypeError):
        return "local"


def _seconds_allowed(context: Any) -> float:
    if not hasattr(context, "get_remaining_time_in_millis"):
        return float("inf")
    remaining: float = context.get_remaining_time_in_millis() / 1000
    return min(GATEWAY_SECONDS, remaining - _LAMBDA_MARGIN_SECONDS)
