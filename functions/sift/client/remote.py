"""A client's calls, answered by a sift server."""

import contextlib
import os
import re
from collections.abc import Mapping
from typing import Any

from sift.client.arguments import encode
from sift.errors import ConfigError, Fault, InvalidReply, SiftError, Timeout
from sift.operations.table import OPERATIONS
from sift.transport.deadline import Deadline
from sift.transport.http import Http, HttpResponse
from sift.urls.address import parse_url

_MAX_REPLY_BYTES = 64_000_000


class Remote:
    """A search costs money, so a call is never sent twice."""

    def __init__(self, url: str, api_key: str | None) -> None:
        self._url, self._headers = _base_url(url), _headers(api_key)
        self._http = Http(max_bytes=_MAX_REPLY_BYTES)

    def call(self, operation: str, fields: Mapping[str, Any], deadline: Deadline) -> Any:
        url, body = f"{self._url}/{operation}", encode(fields)
        try:
            response = self._http.fetch("POST", url, deadline, content=body, headers=self._headers)
            return _read(response, OPERATIONS[operation].reply)
        except Timeout:
            raise SiftError("The sift server did not answer in time.", "timeout", 504) from None
        except Fault as fault:
            message = f"The sift server could not be reached: {fault.explain()}"
            raise SiftError(message, "unreachable", 502) from fault

    def close(self) -> None:
        self._http.close()


def _base_url(url: str) -> str:
    url = str(url).strip()
    if not re.fullmatch(r"(?i)https?://[!-~]+", url) or parse_url(url) is None or "?" in url:
        raise ConfigError("url must be a sift server's address, such as http://127.0.0.1:8000.")
    return url.rstrip("/")


def _headers(api_key: str | None) -> dict[str, str]:
    key = (os.environ.get("SIFT_API_KEY", "") if api_key is None else api_key).strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise ConfigError("api_key holds a space or a character that no key has.")
    bearer = {"Authorization": f"Bearer {key}"} if key else {}
    return {"Content-Type": "application/json", **bearer}


def _read(response: HttpResponse, reply: Any) -> dict[str, Any]:
    status, wait = response.status, int(response.seconds("retry-after") or 0) or None
    with contextlib.suppress(InvalidReply):
        match response.json():
            case body if status == 200 and reply.__required_keys__ <= body.keys():
                return body
            case {"error": {"code": str(code), "message": str(message)}}:
                raise SiftError(message, code, status, wait)
    message = f"The server's answer (HTTP {status}) is not sift's. Check the url."
    raise SiftError(message, "invalid_reply", status if status >= 400 else 502, wait)
