"""A search request in Brave's terms."""

from typing import Any

from sift.engines.brave.locales import brave_country, brave_language
from sift.models.requests import MAX_QUERY_CHARACTERS, MAX_QUERY_WORDS, SearchRequest

MAX_COUNT = 20
_WIDER_PAGE = 5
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
    """The parameters, and the names of the locale fields that Brave has no value for."""
    query, goggles = _narrow(request)
    country = request.country and brave_country(request.country)
    language = request.search_lang and brave_language(request.search_lang, request.country)
    parameters = {
        "q": query,
        "count": min(request.max_results + _WIDER_PAGE, MAX_COUNT),
        "country": request.country and (country or "ALL"),
        "search_lang": language,
        "freshness": request.freshness and _FRESHNESS[request.freshness],
        "goggles": "\n".join(goggles) or None,
        "text_decorations": False,
        "result_filter": "web,query",
    }
    mapped = {"country": country, "search_lang": language}
    dropped = [name for name, value in mapped.items() if getattr(request, name) and not value]
    return {name: value for name, value in parameters.items() if value is not None}, dropped


def _narrow(request: SearchRequest) -> tuple[str, list[str]]:
    """The query and the Goggles rules.

    `site:` reaches the whole index while Goggles only re-rank candidates, so it is used for as
    long as the query has room.
    """
    discards = [f"$discard,site={domain}" for domain in request.exclude_domains]
    sites = " OR ".join(f"site:{domain}" for domain in request.include_domains)
    query = f"{request.query} {sites}".strip()
    if len(query) <= MAX_QUERY_CHARACTERS and len(query.split()) <= MAX_QUERY_WORDS:
        return query, _boosts(request.profile) + discards
    # A profile's boosts would rescue other sites from the lone $discard, so they are left out.
    only = [f"$boost,site={domain}" for domain in request.include_domains]
    return request.query, ["$discard", *only, *discards]


def _boosts(profile: str) -> list[str]:
    sites = [f"$boost=4,site={site}" for site in _FAVOURED_SITES.get(profile, "").split()]
    return sites + [f"{pattern}$boost=2" for pattern in _FAVOURED_PATTERNS.get(profile, ())]
