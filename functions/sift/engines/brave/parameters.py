"""A search request in Brave's terms."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from sift.engines.brave.locales import brave_country, brave_language
from sift.engines.engine import profile_hints, with_sites
from sift.models.requests import SearchRequest, page_of

_START_OF_THE_WEB = date(1990, 1, 1)
_FRESHNESS = {"day": "pd", "week": "pw", "month": "pm", "year": "py"}
_FAVOURED_SITES = {
    "academic": (
        "arxiv.org nih.gov nature.com science.org sciencedirect.com springer.com wiley.com acm.org"
        " ieee.org jstor.org plos.org oup.com cambridge.org tandfonline.com sagepub.com pnas.org"
        " bmj.com thelancet.com nejm.org aclanthology.org openreview.net semanticscholar.org"
    ),
    "dev": (
        "github.com gitlab.com stackoverflow.com stackexchange.com developer.mozilla.org"
        " readthedocs.io learn.microsoft.com docs.aws.amazon.com rfc-editor.org w3.org"
    ),
}
_FAVOURED_PATTERNS = {
    "academic": (".edu^", ".ac.uk^", "/doi/"),
    "dev": ("/docs/", "/documentation/", "/reference/", "|https://docs."),
}


def brave_parameters(request: SearchRequest) -> tuple[dict[str, Any], list[str]]:
    """The parameters, and a hint for each field that Brave cannot honour."""
    country = request.country and brave_country(request.country)
    language = request.search_lang and brave_language(request.search_lang, request.country)
    parameters = {
        "q": with_sites(request.query, request.include_domains) or request.query,
        "count": request.fetch_count,
        "offset": page_of(request) - 1 or None,
        "country": request.country and (country or "ALL"),
        "search_lang": language,
        "freshness": _freshness(request),
        "extra_snippets": True if request.text.limit else None,
    }
    hints = []
    if request.country and not country:
        hints.append("Brave does not offer that country, so all countries were searched.")
    if request.search_lang and not language:
        hints.append("Brave does not offer that search_lang, so its default language was used.")
    if request.topic == "news":
        parameters["safesearch"] = "moderate"  # as on the web; news defaults to strict
        hints += profile_hints(request, "Brave's news search")
    else:
        goggles = "\n".join(_goggles(request)) or None
        parameters |= {"goggles": goggles, "text_decorations": False, "result_filter": "web,query"}
    return {name: value for name, value in parameters.items() if value is not None}, hints


def _freshness(request: SearchRequest) -> str | None:
    if not (request.since or request.until):
        return _FRESHNESS.get(request.freshness)
    # Brave's range needs both ends.
    tomorrow = datetime.now(UTC).date() + timedelta(days=1)
    first = request.earliest or min(_START_OF_THE_WEB, request.until or tomorrow)
    return f"{first}to{request.until or max(first, tomorrow)}"


def _goggles(request: SearchRequest) -> list[str]:
    """Brave's re-ranking rules. They carry include_domains only if `site:` overfills the query."""
    discards = [
        f"$discard,site={domain}" for domain in request.exclude_domains if "/" not in domain
    ]
    if with_sites(request.query, request.include_domains):
        return _boosts(request.profile) + discards
    # A profile's boosts would rescue other sites from the lone $discard, so they are left out.
    only = [f"$boost,site={each.partition('/')[0]}" for each in request.include_domains]
    return ["$discard", *only, *discards]


def _boosts(profile: str) -> list[str]:
    sites = [f"$boost=4,site={site}" for site in _FAVOURED_SITES.get(profile, "").split()]
    return sites + [f"{pattern}$boost=2" for pattern in _FAVOURED_PATTERNS.get(profile, ())]
