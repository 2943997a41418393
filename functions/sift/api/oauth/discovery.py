"""Finding the document in which an issuer describes itself."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from sift.errors import Fault, InvalidReply
from sift.text.plain import one_line
from sift.transport.deadline import Deadline
from sift.transport.http import Http

_SECURE = r"(https://[a-z0-9.-]+|http://(127\.0\.0\.1|localhost))(:\d{1,5})?(/[!-~]*)?"


def is_secure(url: object) -> bool:
    """HTTPS or loopback. Anyone who altered the issuer's keys in transit could sign in."""
    return isinstance(url, str) and bool(re.fullmatch(_SECURE, url, re.I | re.A))


class WrongIssuer(Fault):
    """The host answers, but not as the issuer that was named."""


def discover(issuer: str, http: Http, deadline: Deadline) -> dict[str, Any]:
    """The first document, which clients read. RFC 8414 lets it leave `jwks_uri` to a later one."""
    documents = _documents(issuer, http, deadline)
    first = next(documents)
    if first["issuer"] != issuer:
        name = one_line(str(first["issuer"]), 200)
        raise WrongIssuer("another issuer's document", detail=f"it calls itself {name}")
    for document in itertools.chain([first], documents):
        if document["issuer"] == issuer and is_secure(document.get("jwks_uri")):
            return first | {"jwks_uri": document["jwks_uri"]}
    raise InvalidReply("no signing keys: the discovery document has no https jwks_uri")


def _documents(issuer: str, http: Http, deadline: Deadline) -> Iterator[dict[str, Any]]:
    """Yields at least one, or raises. It looks where MCP clients do, in the same order."""
    parts = urlsplit(issuer)
    origin, path = f"{parts.scheme}://{parts.netloc}", parts.path.rstrip("/")
    places = (
        f"{origin}/.well-known/oauth-authorization-server{path}",
        f"{origin}/.well-known/openid-configuration{path}",
        f"{origin}{path}/.well-known/openid-configuration",
    )
    found, outage = False, None
    for place in dict.fromkeys(places):
        reply = http.fetch("GET", place, deadline)
        if (fault := reply.fault(f"from {place}")).retry_after:
            outage = fault
        with contextlib.suppress(InvalidReply):  # some sites answer any path with their home page
            if reply.status == 200 and "issuer" in (document := reply.json()):
                found = True
                yield document
    if outage:
        raise outage
    if not found:
        raise WrongIssuer("no discovery document", detail=f"HTTP {reply.status} from {place}")
