"""Who may call `sift serve`: anyone with its key or, if it has none, this machine's programs."""

import hmac
import re
from collections.abc import Mapping

from sift.api.cors import UnlistedOrigin, is_preflight
from sift.api.paths import OPEN_ROUTES
from sift.errors import InputError
from sift.settings import origin_is_allowed

_LOOPBACK = r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?"


class Unauthorized(InputError):
    def __init__(self) -> None:
        message = "Send a valid key in the header Authorization: Bearer KEY."
        super().__init__(message, "unauthorized", 401)
        self.headers = {"WWW-Authenticate": 'Bearer realm="sift"'}


def check_access(key: str | None, method: str, path: str, headers: Mapping[str, str]) -> None:
    # With no key, a web page must not spend the user's credit by pointing its own name here.
    if not key and not re.fullmatch(_LOOPBACK, headers.get("host", ""), re.I):
        message = "Host must be localhost or 127.0.0.1, unless sift serve is started with a key."
        raise InputError(message, "forbidden", 403)
    origin = headers.get("origin")
    if not (origin_is_allowed(origin) or re.fullmatch(f"https?://{_LOOPBACK}", origin or "")):
        raise UnlistedOrigin
    is_open = path in OPEN_ROUTES or is_preflight(method, headers)
    if key and not is_open and not _bears(key, headers.get("authorization", "")):
        raise Unauthorized


def _bears(key: str, authorization: str) -> bool:
    scheme, _, token = authorization.partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), key.encode())
