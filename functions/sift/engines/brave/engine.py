"""The Brave Web Search client."""

from typing import Any
from urllib.parse import urlencode

from sift.engines.brave.parameters import MAX_COUNT, brave_parameters
from sift.errors import ConfigError, Fault, InputError, InvalidReply, SiftError, Timeout
from sift.models.requests import SearchRequest
from sift.models.results import Listing, Result, read_result
from sift.parsing.replies import find_items
from sift.parsing.text import one_line
from sift.parsing.urls import parents
from sift.transport.deadline import Deadline, Workers, retry_once
from sift.transport.http import Http, Reply

_LONGEST_GET = 6000
_FIELDS = {"q": "query", "country": "country", "search_lang": "search_lang"}


class _RateLimited(Fault):
    pass


class Brave:
    def __init__(self, http: Http, base_url: str) -> None:
        self._http = http
        self._url = f"{base_url}/res/v1/web/search"
        self._workers = Workers()

    def search(self, request: SearchRequest, key: str, deadline: Deadline) -> Listing:
        parameters, dropped = brave_parameters(request)
        try:
            results, corrected = self._workers.start(
                lambda: retry_once(lambda: self._call(parameters, key, deadline), deadline),
                deadline,
            ).result()
        except Timeout as fault:
            raise SiftError("Brave did not answer in time.", "search_timeout", 504) from fault
        except _RateLimited as fault:
            message = "Brave's rate limit was reached. Try again in a few seconds."
            raise SiftError(message, "search_rate_limited", 429) from fault
        except Fault as fault:
            raise SiftError(f"Brave failed: {fault}. Try again.", "search_failed", 502) from fault
        return Listing(
            [result for result in results if _wanted(result, request)], corrected, dropped
        )

    def _call(
        self, parameters: dict[str, Any], key: str, deadline: Deadline
    ) -> tuple[list[Result], str | None]:
        headers = {"X-Subscription-Token": key, "Accept": "application/json"}
        if len(urlencode(parameters)) <= _LONGEST_GET:
            reply = self._http.fetch("GET", self._url, deadline, headers=headers, params=parameters)
        else:
            body = {**parameters, "result_filter": parameters["result_filter"].split(",")}
            reply = self._http.fetch("POST", self._url, deadline, headers=headers, json=body)
        if reply.status != 200:
            raise _refusal(reply)
        return _read(reply.json())


def _read(document: dict[str, Any]) -> tuple[list[Result], str | None]:
    query = document.get("query")
    is_braves = document.get("type") == "search" or "web" in document or isinstance(query, dict)
    if "error" in document or not is_braves:
        raise InvalidReply
    try:
        items = find_items(document.get("web") or [])
    except ValueError as error:
        raise InvalidReply from error
    altered = query.get("altered") if isinstance(query, dict) else None
    corrected = one_line(altered, 600) if isinstance(altered, str) else None
    return [read_result(item) for item in items[:MAX_COUNT]], corrected or None


def _wanted(result: Result, request: SearchRequest) -> bool:
    if result.address is None:
        return False
    domains = set(parents(result.address.host))
    included = not request.include_domains or not domains.isdisjoint(request.include_domains)
    return included and domains.isdisjoint(request.exclude_domains)


def _refusal(reply: Reply) -> Exception:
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
        message = "The Brave plan's quota or credit is spent. Trying again will not help."
        return SiftError(message, "search_quota_spent", 429)
    if code == "OPTION_NOT_IN_PLAN":
        message = "The Brave plan lacks a feature that `profile` or a domain list needs."
        return ConfigError(message, "search_plan_limit")
    if reply.status == 429:
        return _RateLimited("HTTP 429", retry_after=reply.seconds("x-ratelimit-reset") or 1)
    if code == "VALIDATION":
        names = ", ".join(_FIELDS[name] for name in refused if name in _FIELDS) or "request"
        return InputError(f"Brave did not accept the {names}. Change it and search again.")
    return reply.fault()


def _refused_parameters(error: Any) -> list[str]:
    try:
        return [str(problem["loc"][-1]) for problem in error["meta"]["errors"]]
    except (LookupError, TypeError):
        return []
