"""Tavily and SearXNG, as strict as their makers describe them. They share Brave's results."""

import re

TAVILY_KEY = "tvly-secret-key"
_DAY = re.compile(r"\d{4}-\d\d-\d\d").fullmatch
_RANGES = ("day", "week", "month", "year").__contains__
_SUFFIXES = {"com", "edu", "gov", "gov.uk", "nhs.uk"}  # refused, unless written as *.gov
_SEARXNG_PAGE = 20
_TAVILY = {
    "query": lambda query: 0 < len(query) <= 400,
    "search_depth": "basic".__eq__,
    "max_results": range(21).__contains__,
    "topic": ("general", "news").__contains__,
    "country": ("germany", "united kingdom", "united states").__contains__,
    "language": re.compile(r"[a-z]{2,3}").fullmatch,
    "time_range": _RANGES,
    "start_date": _DAY,
    "end_date": _DAY,
    "include_domains": lambda domains: len(domains) <= 300 and _SUFFIXES.isdisjoint(domains),
    "exclude_domains": lambda domains: len(domains) <= 150 and _SUFFIXES.isdisjoint(domains),
    "include_published_date": lambda value: value is True,
}
_SEARXNG = {
    "q": bool,
    "format": "json".__eq__,
    "categories": ("general", "news").__contains__,
    "language": re.compile(r"[a-z]{2,3}(-[A-Z]{2})?").fullmatch,
    "time_range": _RANGES,
    "pageno": lambda number: int(number) > 0,
}


def tavily(call, brave):
    bearer, mode = call.headers.get("authorization"), call.headers.get("x-tavily-access-mode")
    if (bearer, mode) not in ((f"Bearer {TAVILY_KEY}", None), (None, "keyless")):
        return 401, {"detail": {"error": f"Unauthorized: {bearer}"}}
    asked = call.json
    clashes = ("country" in asked and asked.get("topic") == "news") or (
        "time_range" in asked and asked.keys() & {"start_date", "end_date"}
    )
    if call.method != "POST" or clashes or not all(_TAVILY[k](v) for k, v in asked.items()):
        return 400, {"detail": {"error": "Invalid request"}}
    excluded = asked.get("exclude_domains", [])
    found = [r for r in brave.find(asked["query"]) if not any(d in r["url"] for d in excluded)]
    results = [
        {
            "url": r["url"],
            "title": r["title"],
            "content": " [...] ".join([r["description"], *r.get("extra_snippets", [])]),
            "score": 0.5,
            "published_date": r.get("page_age") if asked.get("include_published_date") else None,
        }
        for r in found[: asked.get("max_results", 5)]
    ]
    return 200, {"query": asked["query"], "results": results, "response_time": 0.1}


def searxng(call, brave):
    asked = {name: values[0] for name, values in call.params.items()}
    if asked.get("format") != "json":
        return 403, b"<h1>Forbidden</h1>"
    if not all(_SEARXNG[name](value) for name, value in asked.items()):
        return 400, {"error": "Invalid value"}
    if any(word.startswith(("!", ":", "<")) for word in asked["q"].split()):
        return 302, b"", {"location": "/elsewhere"}
    results = [
        {
            "url": r["url"],
            "title": r["title"],
            "content": r["description"],
            "publishedDate": r.get("page_age"),
        }
        for r in brave.find(asked["q"])[_SEARXNG_PAGE * (int(asked.get("pageno", 1)) - 1) :][
            :_SEARXNG_PAGE
        ]
    ]
    return 200, {"query": asked["q"], "results": results, "unresponsive_engines": []}
