"""Brave's web and news search."""

from typing import Any
from urllib.parse import urlencode

from sift.engines.brave.parameters import brave_parameters
from sift.engines.engine import About, RateLimited, quota_spent
from sift.errors import ConfigError, InputError, InvalidReply
from sift.inputs.replies import find_items
from sift.models.requests import MAX_FETCHED, SearchRequest
from sift.models.results import Listing, read_result
from sift.text.plain import one_line
from sift.transport.deadline import Deadline
from sift.transport.http import Http, HttpResponse

_LONGEST_GET = 6000
_FIELDS = {"q": "query", "country": "country", "search_lang": "search_lang", "freshness": "dates"}


class Brave:
    about = About(
        name="brave",
        title="Brave",
        default_url="https://api.search.brave.com",
        key_name="BRAVE_API_KEY",
        needs_key=True,
        how_to_start="export BRAVE_API_KEY=...\nQueries go to Brave (api.search.brave.com). A key"
        " from https://api-dashboard.search.brave.com needs a credit card.",
        how_to_mend="See the key and its plan at https://api-dashboard.search.brave.com.",
    )

    def __init__(self, http: Http, base_url: str) -> None:
        self._http = http
        self._base_url = base_url

    def call(self, request: SearchRequest, key: str, deadline: Deadline) -> Listing:
        url = f"{self._base_url}/res/v1/{request.topic}/search"
        parameters, hints = brave_parameters(request)
        reply = self._send(url, parameters, key, deadline)
        if reply.status != 200 and b"extra_snippets" in reply.body:  # some old plans lack them
            parameters.pop("extra_snippets", None)
            reply = self._send(url, parameters, key, deadline)
        if reply.status != 200:
            raise _refusal(reply)
        return _read(reply.json(), hints)

    def _send(
        self, url: str, parameters: dict[str, Any], key: str, deadline: Deadline
    ) -> HttpResponse:
        headers = {"X-Subscription-Token": key, "Accept": "application/json"}
        if "goggles" not in parameters or len(urlencode(parameters)) <= _LONGEST_GET:
            return self._http.fetch("GET", url, deadline, headers=headers, params=parameters)
        body = {**parameters, "result_filter": parameters["result_filter"].split(",")}
        return self._http.fetch("POST", url, deadline, headers=headers, json=body)


def _read(document: dict[str, Any], hints: list[str]) -> Listing:
    query, kind = document.get("query"), document.get("type")
    is_braves = kind in ("search", "news") or "web" in document or isinstance(query, dict)
    if document.get("error") or not is_braves:
        raise InvalidReply
    try:
        items = find_items(document.get("results" if kind == "news" else "web") or [])
    except ValueError as error:
        raise InvalidReply from error
    altered = query.get("altered") if isinstance(query, dict) else None
    corrected = one_line(altered, 600) if isinstance(altered, str) else None
    results = [read_result(item, html=True) for item in items[:MAX_FETCHED]]
    goes_on = isinstance(query, dict) and query.get("more_results_available") is True
    return Listing(results, None, corrected or None, hints, more="next_page" if goes_on else None)


def _refusal(reply: HttpResponse) -> Exception:
    """The error's code decides before its status: a wrong key and a bad query are both 422."""
    try:
        error = reply.json()["error"]
        code = error["code"]
    except (InvalidReply, KeyError, TypeError):
        error, code = {}, None
    refused = _refused_parameters(error)
    key_refused = code == "SUBSCRIPTION_TOKEN_INVALID" or "x-subscription-token" in refused
    if key_refused or reply.status in (401, 403):
        return ConfigError("Brave rejected the key. Check BRAVE_API_KEY.", "search_key_rejected")
    if code in ("QUOTA_LIMITED", "USAGE_LIMIT_EXCEEDED") or reply.status == 402:
        return quota_spent("Brave")
    if code == "OPTION_NOT_IN_PLAN":
        message = "The Brave plan lacks a feature that `topic`, `profile` or a domain list needs."
        return ConfigError(message, "search_plan_limit")
    if reply.status == 429:
        return RateLimited(
            reply.seconds("x-ratelimit-reset") or reply.seconds("retry-after"),
            per_second=reply.seconds("x-ratelimit-limit"),
        )
    if code == "VALIDATION":
        names = ", ".join(_FIELDS[name] for name in refused if name in _FIELDS) or "request"
        return InputError(f"Brave did not accept the {names}. Change it and search again.")
    return reply.fault()


def _refused_parameters(error: Any) -> list[str]:
    try:
        return [str(problem["loc"][-1]) for problem in error["meta"]["errors"]]
    except (LookupError, TypeError):
        return []
