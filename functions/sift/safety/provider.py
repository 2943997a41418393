"""What the two safety providers have in common."""

import re
from typing import Any, Literal, NamedTuple, Protocol

from sift.transport.deadline import Deadline
from sift.transport.http import Http, HttpResponse
from sift.types import SafetyFlag, Threat

Source = Literal["gsb", "web_risk"]

_GUIDES = "https://developers.google.com/search/docs/monitor-debug/security"
_THREATS: dict[Threat, tuple[str, str]] = {
    "MALWARE": ("This page may install harmful software.", f"{_GUIDES}/malware"),
    "SOCIAL_ENGINEERING": (
        "This page is suspected of phishing or other deception.",
        f"{_GUIDES}/social-engineering",
    ),
    "UNWANTED_SOFTWARE": ("This page may offer unwanted software.", f"{_GUIDES}/malware"),
}
_ADVISORIES = {
    "gsb": "https://developers.google.com/safe-browsing/v4/advisory",
    "web_risk": "https://cloud.google.com/web-risk/docs/advisory",
}


class Lookup(NamedTuple):
    threat: Threat | None
    valid_seconds: float


class SafetyProvider(Protocol):
    source: Source

    def batches(self, urls: list[str]) -> list[list[str]]:
        """The URLs, split into as few calls as the provider allows."""

    def lookup(self, urls: list[str], key: str, deadline: Deadline) -> dict[str, Lookup]:
        """Each URL's threat, or None if it is clean. A URL left out counts as unchecked."""


def ask_google(http: Http, url: str, key: str, deadline: Deadline) -> HttpResponse:
    # In a header, the key stays out of every log of URLs.
    reply = http.fetch("GET", url, deadline, headers={"X-Goog-Api-Key": key})
    if reply.status != 200:
        # The reason is ASCII in both the JSON and the protobuf form of an error.
        reason = re.search(rb"API_KEY_[A-Z_]+|SERVICE_DISABLED", reply.body)
        raise reply.fault(reason[0].decode() if reason else "")
    return reply


def threat_names(hit: Any) -> list[str]:
    if not isinstance(names := hit["threatTypes"], list):
        raise TypeError("threatTypes is not a list")
    return names


def worst_threat(names: list[str]) -> Threat | None:
    """A hit may carry several types. Those that sift does not know are ignored, as Google asks."""
    lone_app: Threat | None = "MALWARE" if "POTENTIALLY_HARMFUL_APPLICATION" in names else None
    return next((threat for threat in _THREATS if threat in names), lone_app)


def flag(threat: Threat, source: Source) -> SafetyFlag:
    """The flag for a hit. Google's terms require the hedged wording, both links and the credit."""
    warning, guide = _THREATS[threat]
    return SafetyFlag(
        threat=threat,
        source=source,
        warning=f"{warning} Some safe pages are flagged in error, and some unsafe ones are missed.",
        learn_more_url=guide,
        advisory="Advisory provided by Google",
        advisory_url=_ADVISORIES[source],
    )
