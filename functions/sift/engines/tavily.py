"""Tavily, with a key or in its keyless trial mode."""

import dataclasses
from datetime import date, timedelta
from typing import Any

from sift.engines.engine import About, RateLimited, listed_results, profile_hints, quota_spent
from sift.errors import ConfigError, InputError, InvalidReply
from sift.models.requests import SearchRequest
from sift.models.results import MAX_EXCERPT_LENGTH, MAX_EXCERPTS, Listing, SearchResult, read_result
from sift.text.plain import cut_point, plain_line
from sift.transport.deadline import Deadline
from sift.transport.http import Http, HttpResponse
from sift.urls.address import is_public_suffix

MOST_INCLUDED, MOST_EXCLUDED = 300, 150
_DESCRIPTION_LENGTH = 350
_FREE_KEY = " A free key from https://app.tavily.com, set as TAVILY_API_KEY, lifts the keyless cap."
# Tavily takes a country's English name.
COUNTRY_NAMES = dict(
    pair.replace("_", " ").split(":")
    for pair in """
    AE:united_arab_emirates AR:argentina AT:austria AU:australia BD:bangladesh BE:belgium
    BG:bulgaria BR:brazil CA:canada CH:switzerland CL:chile CN:china CO:colombia CZ:czech_republic
    DE:germany DK:denmark EE:estonia EG:egypt ES:spain FI:finland FR:france GB:united_kingdom
    GH:ghana GR:greece HR:croatia HU:hungary ID:indonesia IE:ireland IL:israel IN:india IS:iceland
    IT:italy JP:japan KE:kenya KR:south_korea LT:lithuania LU:luxembourg LV:latvia MA:morocco
    MX:mexico MY:malaysia NG:nigeria NL:netherlands NO:norway NZ:new_zealand PE:peru PH:philippines
    PK:pakistan PL:poland PT:portugal RO:romania RS:serbia RU:russia SA:saudi_arabia SE:sweden
    SG:singapore SI:slovenia SK:slovakia TH:thailand TR:turkey TW:taiwan UA:ukraine
    UK:united_kingdom US:united_states VN:vietnam ZA:south_africa
    """.split()
)


class Tavily:
    about = About(
        name="tavily",
        title="Tavily",
        default_url="https://api.tavily.com",
        key_name="TAVILY_API_KEY",
        needs_key=False,
        how_to_start="export SIFT_ENGINES=tavily\nNeeds no key or account. Queries go to Tavily"
        " (api.tavily.com), in its keyless trial mode. For more, also set TAVILY_API_KEY to a free"
        " key from https://app.tavily.com.",
        how_to_mend="Check TAVILY_API_KEY, or get a free key at https://app.tavily.com.",
    )

    def __init__(self, http: Http, base_url: str) -> None:
        self._http = http
        self._url = f"{base_url}/search"

    def call(self, request: SearchRequest, key: str, deadline: Deadline) -> Listing:
        headers = {"Authorization": f"Bearer {key}"} if key else {"X-Tavily-Access-Mode": "keyless"}
        body = _body(request)
        reply = self._http.fetch("POST", self._url, deadline, headers=headers, json=body)
        if reply.status != 200:
            raise _refusal(reply, keyless=not key)
        hints = profile_hints(request, "Tavily")
        if request.country not in (None, "ALL") and "country" not in body:
            hints.append("Tavily cannot favour that country in this search, so it was not used.")
        return Listing(
            [_result(item) for item in listed_results(reply)], hints=hints, more="other_sites"
        )


def _body(request: SearchRequest) -> dict[str, Any]:
    ranged, web = request.since or request.until, request.topic == "web"
    body = {
        "query": request.query,
        "search_depth": "basic",  # `advanced` costs double
        "max_results": request.fetch_count,
        "topic": "general" if web else "news",
        "country": web and COUNTRY_NAMES.get(request.country or ""),
        "language": request.search_lang and request.search_lang.partition("-")[0],
        "time_range": not ranged and request.freshness != "any" and request.freshness,
        # A day wider at each end, since Tavily is reported to refuse a range of one day.
        "start_date": ranged and request.earliest and _shifted(request.earliest, -1),
        "end_date": request.until and _shifted(request.until, 1),
        "include_domains": _filters(request.include_domains),
        "exclude_domains": _filters(request.exclude_domains[:MOST_EXCLUDED]),
        "include_published_date": True,
    }
    return {name: value for name, value in body.items() if value}


def _filters(domains: list[str]) -> list[str]:
    """Tavily refuses a public suffix, such as gov or nhs.uk, unless it is written as a pattern."""
    return [
        f"*.{domain}" if "/" not in domain and is_public_suffix(domain) else domain
        for domain in domains
    ]


def _shifted(day: date, days: int) -> str:
    return (day + timedelta(days)).isoformat()


def _result(item: Any) -> SearchResult:
    """`content` is several passages. The start of the first serves as the description."""
    result = read_result(item)
    content = item.get("content") if isinstance(item, dict) else None
    if not isinstance(content, str):
        return result
    passages = [plain_line(p, MAX_EXCERPT_LENGTH) for p in content.split(" [...] ")[:MAX_EXCERPTS]]
    first, *rest = passages
    end = cut_point(first, 0, _DESCRIPTION_LENGTH)
    excerpts = (first[end:].strip(), *rest)
    return dataclasses.replace(result, description=first[:end].strip(), excerpts=excerpts)


def _refusal(reply: HttpResponse, keyless: bool) -> Exception:
    if reply.status in (401, 403):
        what = "refused a search with no key. Set" if keyless else "rejected the key. Check"
        return ConfigError(f"Tavily {what} TAVILY_API_KEY.", "search_key_rejected")
    if reply.status in (432, 433):
        return quota_spent("Tavily")
    if reply.status == 429:
        return RateLimited(
            reply.seconds("retry-after") or _keyless_wait(reply), advice=_FREE_KEY * keyless
        )
    if reply.status in (400, 422):
        return InputError("Tavily did not accept the request. Change it and search again.")
    return reply.fault()


def _keyless_wait(reply: HttpResponse) -> float | None:
    try:
        return max(0.0, float(reply.json()["error"]["retry_after_seconds"]))
    except (InvalidReply, LookupError, TypeError, ValueError, OverflowError):
        return None
