"""The Lambda entry point, for API Gateway REST proxy events."""

import base64
import json
import time
from typing import Any

from sift.api import cors
from sift.api.routes import app, status_and_body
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
    try:
        if cors.is_preflight(event["httpMethod"], event["headers"]):
            return _response(204, cors.preflight_headers(event["headers"]["origin"]), "")
        response = app.answer(_normalised(event), context, call)
    except SiftError as error:
        return error_response(error, event["path"])
    except Exception:  # noqa: BLE001 - a bug is logged, and the caller still gets JSON
        logger.exception("Unhandled error")
        emit(FailedRequests=1)
        failure = SiftError("sift failed. The cause is in its log.", "internal", 500)
        return error_response(failure, str(event["path"]))
    headers = {name: values[0] for name, values in response.pop("multiValueHeaders").items()}
    return {**response, "headers": headers}


def error_response(error: SiftError, path: str) -> dict[str, Any]:
    status, body = status_and_body(error, path)
    headers = {"Content-Type": "application/json", **error.headers()}
    return _response(status, headers, json.dumps(body))


def _response(status: int, headers: dict[str, str], body: str) -> dict[str, Any]:
    return {"statusCode": status, "headers": headers, "body": body, "isBase64Encoded": False}


def _normalised(event: dict[str, Any]) -> dict[str, Any]:
    """Every body is read as JSON, whatever its declared type: `curl -d` calls it a form."""
    text = event.get("body") or ""
    try:
        encoded = event.get("isBase64Encoded")
        body = base64.b64decode(text) if encoded else text.encode(errors="surrogatepass")
    except ValueError as error:
        raise InputError("The body is not valid base64.", "invalid_json", 400) from error
    return {
        "httpMethod": event["httpMethod"],
        "path": event["path"],
        "headers": event["headers"] | {"content-type": "application/json"},
        "body": body,
        "requestContext": {"stage": "", "apiId": (event.get("requestContext") or {}).get("apiId")},
    }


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
