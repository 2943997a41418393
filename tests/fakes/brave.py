"""Brave Web Search, as strict about keys and parameters as the real one."""

import re

KEY = "brave-secret-key"
COUNTRIES = "ALL AU BR CA DE ES FR GB IN JP PT TW US".split()
LANGUAGES = "de en en-gb es fr jp nb pt-br pt-pt zh-hans zh-hant".split()

_VALID = {
    "q": lambda q: 0 < len(q) <= 400 and len(q.split()) <= 50,
    "count": lambda count: 1 <= int(count) <= 20,
    "offset": lambda offset: 0 <= int(offset) <= 9,
    "country": COUNTRIES.__contains__,
    "search_lang": LANGUAGES.__contains__,
    "freshness": re.compile(r"p[dwmy]|\d{4}-\d\d-\d\dto\d{4}-\d\d-\d\d").fullmatch,
    "extra_snippets": lambda value: value in ("true", True),
    "safesearch": ("off", "moderate", "strict").__contains__,
    "text_decorations": lambda value: value in ("false", False),
    "result_filter": lambda value: value in ("web,query", ["web", "query"]),
    "goggles": lambda rules: all(
        re.fullmatch(r"[^$]*\$(discard|boost(=\d)?)(,site=[\w.-]+)?", rule)
        for rule in rules.split("\n")
    ),
}
_WEB_ONLY = ("goggles", "result_filter", "text_decorations")


def error(status, code, *where):
    meta = {"errors": [{"loc": list(where)}]} if where else {}
    return status, {"type": "ErrorResponse", "error": {"code": code, "meta": meta}}


def result(url, title="A page", description="About something.", **more):
    return {"url": url, "title": title, "description": description, **more}


def pages(*tiers, start=0):
    """One result for each tier, on a host that tells the fake LLM what to say."""
    return [result(f"https://{tier}.site{i}.example/page") for i, tier in enumerate(tiers, start)]


def parameters(call):
    return call.json if call.method == "POST" else {k: v[0] for k, v in call.params.items()}


class Brave:
    def __init__(self):
        self.results = pages(*["ugc"] * 20)  # or a function of the query
        self.altered = None

    def find(self, query):
        return self.results(query) if callable(self.results) else self.results

    def answer(self, call):
        if call.headers.get("x-subscription-token") != KEY:
            return error(422, "SUBSCRIPTION_TOKEN_INVALID")
        asked = parameters(call)
        news = call.target.startswith("/res/v1/news/search")
        for name, value in asked.items():
            if not _VALID[name](value) or (news and name in _WEB_ONLY):
                return error(422, "VALIDATION", "query", name)
        found = self.find(asked["q"])
        query = {"original": asked["q"], **({"altered": self.altered} if self.altered else {})}
        start = int(asked.get("offset", 0)) * (count := int(asked["count"]))
        query["more_results_available"] = len(found) > start + count
        found = found[start : start + count]
        if "extra_snippets" not in asked:
            found = [r and {k: v for k, v in r.items() if k != "extra_snippets"} for r in found]
        if news:
            return 200, {"type": "news", "query": query, "results": found}
        return 200, {"type": "search", "query": query, "web": {"results": found} if found else None}
