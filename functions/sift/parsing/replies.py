"""Finding the results in a list, or in any of seven providers' replies."""

from collections.abc import Mapping
from typing import Any

# Where the list is: Brave; Tavily, Exa and SearXNG; Serper; SerpApi; Google CSE.
_LISTS = ("web", "results", "organic", "organic_results", "items")
# Serper, SerpApi and Google CSE leave the list out when nothing was found.
_ENVELOPES = ("searchParameters", "search_metadata", "searchInformation")
_BRAVE_TYPES = ("search", "news", "search_result", "news_result")


def is_braves(reply: Any) -> bool:
    """Whether this is Brave's reply, or one result from it. Only Brave's text is HTML."""
    return isinstance(reply, Mapping) and (
        reply.get("type") in _BRAVE_TYPES
        or "meta_url" in reply
        or isinstance(reply.get("web"), Mapping)
    )


def find_items(reply: Any) -> list[Any]:
    """Raises ValueError for anything that is not search results."""
    if isinstance(reply, list | tuple):
        return list(reply)
    if isinstance(reply, Mapping):
        if reply.get("unresponsive_engines") and not reply.get("results"):
            raise ValueError("holds no results because SearXNG's engines failed")
        for key in _LISTS:
            if reply.get(key) is not None:
                return find_items(reply[key])
        # SerpApi words an empty page as an error too, but then calls the search a success.
        about = reply.get("search_metadata")
        if "error" in reply and not (
            isinstance(about, Mapping) and about.get("status") == "Success"
        ):
            raise ValueError("holds a provider's error, not search results")
        if reply.get("type") == "search" or any(key in reply for key in _ENVELOPES):
            return []
    raise ValueError(
        "does not hold search results: expected a list of {url, title, description}, or the reply"
        " of Brave, Tavily, Exa, Serper, SerpApi, SearXNG or Google CSE"
    )
