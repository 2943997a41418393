"""Google Web Risk `uris:search`, which commercial deployments must use."""

import time
from datetime import datetime
from typing import get_args
from urllib.parse import urlencode

from sift.errors import InvalidReply
from sift.safety.provider import Lookup, Source, ask_google, threat_names, worst_threat
from sift.transport.deadline import Deadline
from sift.transport.http import Http
from sift.types import Threat


class WebRisk:
    source: Source = "web_risk"

    def __init__(self, http: Http, base_url: str | None) -> None:
        self._http = http
        self._url = f"{base_url or 'https://webrisk.googleapis.com'}/v1/uris:search"

    def batches(self, urls: list[str]) -> list[list[str]]:
        return [[url] for url in urls]

    def lookup(self, urls: list[str], key: str, deadline: Deadline) -> dict[str, Lookup]:
        (url,) = urls
        query = urlencode({"uri": url, "threatTypes": get_args(Threat)}, doseq=True)
        document = ask_google(self._http, f"{self._url}?{query}", key, deadline).json()
        if not document:
            # A clean reply names no duration, so it is not kept.
            return {url: Lookup(None, 0)}
        try:
            hit = document["threat"]
            expires = datetime.fromisoformat(hit["expireTime"]) if "expireTime" in hit else None
            seconds = expires.timestamp() - time.time() if expires else 0
            return {url: Lookup(worst_threat(threat_names(hit)), seconds)}
        except (KeyError, TypeError, ValueError) as error:
            raise InvalidReply from error
