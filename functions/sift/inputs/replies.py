"""Finding the results in a caller's list, or in any provider's reply."""

from collections.abc import Mapping
from typing import Any

from sift.inputs.documents import MAX_JSON_DEPTH
from sift.inputs.llm_citations import merge_repeats
from sift.inputs.records import Record, is_web_url
from sift.inputs.shapes import Found, Walk, holds_the_main_list, names_other_things

# A reply's ranking goes by one of these names. The news or videos beside it are extras.
_RANKINGS = ("web", "results", "organic", "organic_results", "items")
# Some providers leave the list out when nothing was found, and only describe the search.
_ENVELOPES = ("searchParameters", "search_metadata", "searchInformation", "queryContext")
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
        return _in_list(list(reply))
    if isinstance(reply, Mapping):
        return [_without_url_as_id(item) for item in _in_reply(reply)]
    raise _not_results()


def _in_list(entries: list[Any]) -> list[Any]:
    """A plain list keeps its length and order. A list of replies, or of their parts, is opened."""
    walk, plain = Walk(), [_has_url(entry) for entry in entries]
    finds = [
        Found([]) if is_plain else walk.find(entry, entry=True)
        for entry, is_plain in zip(entries, plain, strict=True)
    ]
    if not any(plain) and (walk.repeats_itself or any(found.listed for found in finds)):
        items = [_without_url_as_id(item) for found in finds for item in found.items]
        return merge_repeats(items) if walk.repeats_itself else items
    if all(entry == [] for entry in entries):
        return []
    return [item for pair in zip(entries, finds, strict=True) for item in _in_place(*pair)]


def _has_url(entry: Any) -> bool:
    if isinstance(entry, str):
        return not entry.lstrip().startswith(("{", "["))
    return isinstance(entry, Mapping) and bool(Record(entry).url) and not holds_the_main_list(entry)


def _in_place(entry: Any, found: Found) -> list[Any]:
    if len(found.items) == 1 and isinstance(entry, Mapping) and "id" in entry and not found.listed:
        return [Record(found.items[0]).fields | {"id": entry["id"]}]
    return found.items or [entry]


def _in_reply(reply: Mapping[Any, Any]) -> list[Any]:
    ranking = _ranking(reply)
    items = _in_list(ranking or [])
    if any(Record(item).url for item in items):
        return items
    walk = Walk()
    found = walk.find(reply, "reply")
    described = reply.get("type") == "search" or any(key in reply for key in _ENVELOPES)
    is_a_search = described or ranking is not None or walk.met_an_empty_list
    if is_a_search and not found.listed:  # skip URLs that only describe the search itself
        found = Found([item for item in found.items if item is not reply and Record(item).title])
    if found.listed or (found.items and not _failed(reply)):
        return merge_repeats(found.items) if walk.repeats_itself else found.items
    if reply.get("unresponsive_engines") and not items:
        raise ValueError("holds no results: there are none, or else SearXNG's engines failed")
    if not items and _failed(reply):
        raise ValueError("holds a provider's error, not search results")
    if not is_a_search:
        raise _not_results()
    return _titled_entries(reply) if ranking is None else items


def _titled_entries(reply: Mapping[Any, Any]) -> list[Any]:
    """Entries that have a title: an image search's, or results whose URL field is unknown."""
    names = (name for name in reply if not names_other_things(str(name).replace("image", "")))
    entries = (entry for name in names if isinstance(reply[name], list) for entry in reply[name])
    return [entry for entry in entries if Record(entry).title]


def has_ranking(reply: Any) -> bool:
    return bool(_ranking(reply)) or holds_the_main_list(reply)


def _ranking(reply: Any) -> list[Any] | None:
    for _ in range(MAX_JSON_DEPTH):
        if not isinstance(reply, Mapping):
            break
        reply = next((reply[key] for key in _RANKINGS if reply.get(key) is not None), None)
    return list(reply) if isinstance(reply, list | tuple) else None


def _failed(reply: Mapping[Any, Any]) -> bool:
    # SerpApi words an empty page as an error too, but then calls the search a success.
    about = reply.get("search_metadata")
    if isinstance(about, Mapping) and about.get("status") == "Success":
        return False
    if reply.get("success") is False or reply.get("status") == "error":
        return True
    return any(map(reply.get, ("error", "errors", "isError")))


def _without_url_as_id(item: Any) -> Any:
    """The item without an `id` that is a URL, as Exa's and Bing's are. It would waste tokens."""
    if isinstance(item, Mapping) and is_web_url(item.get("id")):
        return {name: value for name, value in item.items() if name != "id"}
    return item


def _not_results() -> ValueError:
    return ValueError(
        "does not hold search results: expected a list of {url, title, description}, a search"
        " provider's reply, or an LLM's reply with citations"
    )
