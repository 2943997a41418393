"""The operator's own SearXNG instance."""

import re
from datetime import UTC, datetime

from sift.engines.engine import (
    About,
    PerhapsNothing,
    RateLimited,
    listed_results,
    profile_hints,
    with_sites,
)
from sift.errors import ConfigError, InputError
from sift.models.requests import FRESH_DAYS, SearchRequest, page_of
from sift.models.results import Listing, read_result
from sift.transport.deadline import Deadline
from sift.transport.http import Http, HttpResponse

# A word that starts with one of these is a command, which can pick an engine or redirect.
# In quotation marks it is searched for.
_COMMAND = re.compile(r"(?<!\S)[!:<]\S*")
_PERHAPS_NOTHING = (
    "SearXNG found nothing, but not all of its engines answered. Either there is nothing to find,"
    " or it has an outage."
)


class Searxng:
    about = About(
        name="searxng",
        title="SearXNG",
        default_url=None,
        key_name=None,
        needs_key=False,
        how_to_start="export SIFT_ENGINES=searxng SIFT_SEARXNG_URL=http://127.0.0.1:8888\nQueries"
        " go to your own SearXNG instance, which passes them to the engines that it is set up for.",
        how_to_mend="Check SIFT_SEARXNG_URL. The instance needs `json` under search.formats in its"
        " settings.yml, and its limiter off or this machine under pass_ip.",
    )

    def __init__(self, http: Http, base_url: str) -> None:
        self._http = http
        self._url = f"{base_url.removesuffix('/search')}/search"

    def call(self, request: SearchRequest, key: str, deadline: Deadline) -> Listing:
        reply = self._http.fetch("GET", self._url, deadline, params=_parameters(request))
        if reply.status != 200:
            raise _refusal(reply)
        items = listed_results(reply)
        results = [read_result(item) for item in items]
        listing = Listing(
            results, "searxng", hints=_hints(request), more="next_page" if items else None
        )
        # An outage is a 200 too, but some engine is nearly always suspended.
        if not items and reply.json().get("unresponsive_engines"):
            raise PerhapsNothing(_PERHAPS_NOTHING, listing)
        return listing


def _parameters(request: SearchRequest) -> dict[str, str]:
    query = _COMMAND.sub(_quoted, request.query)
    parameters = {
        "q": with_sites(query, request.include_domains) or query,
        "format": "json",
        "categories": "news" if request.topic == "news" else "general",
        "language": _language(request),
        "time_range": _time_range(request),
        "pageno": str(page_of(request)) if page_of(request) > 1 else None,
    }
    return {name: value for name, value in parameters.items() if value}


def _quoted(word: re.Match[str]) -> str:
    """Inside a phrase, the phrase is ended before the word, and begun again with it."""
    is_in_a_phrase = word.string.count('"', 0, word.start()) % 2
    return f'" "{word[0]}' if is_in_a_phrase else f'"{word[0]}"'


def _language(request: SearchRequest) -> str | None:
    if not request.search_lang:
        return None
    language, *rest = request.search_lang.split("-")
    regions = [part.upper() for part in (request.country or "", *rest) if len(part) == 2]
    return "-".join([language, *regions[:1]]).replace("-UK", "-GB")


def _time_range(request: SearchRequest) -> str | None:
    """The shortest of SearXNG's four ranges that reaches back far enough."""
    ages = [FRESH_DAYS[request.freshness]] if request.freshness != "any" else []
    if request.since:
        ages.append((datetime.now(UTC).date() - request.since).days + 1)
    return next((name for name, days in FRESH_DAYS.items() if ages and days >= min(ages)), None)


def _hints(request: SearchRequest) -> list[str]:
    hints = profile_hints(request, "SearXNG")
    if request.country not in (None, "ALL") and not request.search_lang:
        hints.append("SearXNG takes a country only with search_lang, so country was not used.")
    if _time_range(request):
        hints.append("With a date limit, SearXNG skips its engines that cannot filter by date.")
    if request.since or request.until:
        hints.append("SearXNG cannot search between dates, so its results were filtered by date.")
    return hints


def _refusal(reply: HttpResponse) -> Exception:
    if reply.status in (401, 403):
        return ConfigError(
            "SearXNG refused the search. Add `json` to search.formats in its settings.yml."
        )
    if 300 <= reply.status < 400 or reply.status == 404:
        return ConfigError(f"SearXNG answered HTTP {reply.status}. Check SIFT_SEARXNG_URL.")
    if reply.status == 429:
        return RateLimited(reply.seconds("retry-after") or 60)  # its limiter counts by the hour
    if reply.status == 400:
        return InputError("SearXNG did not accept the request. Change it and search again.")
    return reply.fault()
