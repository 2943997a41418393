"""A client's calls, answered by a sift server."""

import os
import re
from collections.abc import Mapping
from typing import Any

import httpx

from sift.client.arguments import encode
from sift.errors import ConfigError, SiftError, Timeout
from sift.operations.table import OPERATIONS
from sift.transport.certificates import default_trust
from sift.transport.deadline import Deadline, Workers
from sift.transport.proxies import proxy_for
from sift.urls.address import parse_url
from sift.version import VERSION

_AT_ONCE = 100


class Remote:
    """A search costs money, so a call is never sent twice."""

    def __init__(self, url: str, api_key: str | None) -> None:
        base = _base_url(url)
        self._workers = Workers(_AT_ONCE)
        self._http = httpx.Client(
            base_url=base,
            headers=_headers(api_key),
            verify=default_trust(),
            proxy=proxy_for(base),
            trust_env=False,
        )

    def call(self, operation: str, fields: Mapping[str, Any], deadline: Deadline) -> Any:
        body = encode(fields)

        def post() -> httpx.Response:
            return self._http.post(operation, content=body, timeout=deadline.remaining)

        try:
            # httpx limits each read alone, so a worker makes the whole call one that can be left.
            return _read(self._workers.start(post, deadline).result(), OPERATIONS[operation].reply)
        except (Timeout, httpx.TimeoutException):
            raise SiftError("The sift server did not answer in time.", "timeout", 504) from None
        except httpx.HTTPError as error:
            message = f"The sift server could not be reached: {error or type(error).__name__}"
            raise SiftError(message, "unreachable", 502) from error

    def close(self) -> None:
        self._http.close()


def _base_url(url: str) -> httpx.URL:
    url = str(url).strip()
    if not re.fullmatch(r"(?i)https?://[!-~]+", url) or parse_url(url) is None or "?" in url:
        raise ConfigError("url must be a sift server's address, such as http://127.0.0.1:8000.")
    return httpx.URL(url)


def _headers(api_key: str | None) -> dict[str, str]:
    key = (os.environ.get("SIFT_API_KEY", "") if api_key is None else api_key).strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise ConfigError("api_key holds a space or a character that no key has.")
    headers = {"Content-Type": "application/json", "User-Agent": f"sift/{VERSION}"}
    return headers | ({"Authorization": f"Bearer {key}"} if key else {})


def _read(response: httpx.Response, reply: Any) -> dict[str, Any]:
    try:
        body = response.json()
    except (ValueError, RecursionError):
        body = None
    wait = response.headers.get("Retry-After", "")
    retry_after = int(wait) if wait.isdecimal() else None
    match body:
        case dict() if response.is_success and reply.__required_keys__ <= body.keys():
            return body
        case {"error": {"code": str(code), "message": str(message)}}:
            raise SiftError(message, code, response.status_code, retry_after)
    raise SiftError(
        f"The server's answer (HTTP {response.status_code}) is not sift's. Check the url.",
        "invalid_reply",
        response.status_code if response.is_error else 502,
        retry_after,
    )
