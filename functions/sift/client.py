"""The Python API. It imports the pipeline on first use, so that `import sift` costs nothing."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any


def search(
    query: str,
    *,
    max_results: int | None = None,
    country: str | None = None,
    search_lang: str | None = None,
    verbosity: str | None = None,
    safety: str | None = None,
    profile: str | None = None,
    freshness: str | None = None,
    include_domains: Sequence[str] | None = None,
    exclude_domains: Sequence[str] | None = None,
    topic: str | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    max_characters: int | None = None,
    read: int | None = None,
) -> dict[str, Any]:
    """Search the web and judge each result. Returns the body of `POST /search`.

    Settings come from the environment. Raises `SiftError`.
    """
    fields = dict(locals())
    from sift.models.requests import SearchRequest
    from sift.wiring import current_pipeline

    return current_pipeline().run(SearchRequest.parse(fields)).body()


def classify(
    results: Sequence[Any] | Mapping[str, Any],
    *,
    query: str | None = None,
    verbosity: str | None = None,
    safety: str | None = None,
    read: int | None = None,
    max_characters: int | None = None,
) -> dict[str, Any]:
    """Judge a list of `{url, title, description}`, or a search provider's untouched reply.

    Returns the body of `POST /classify`. Needs no key. Raises `SiftError`.
    """
    fields = dict(locals())
    from sift.models.requests import ClassifyRequest
    from sift.wiring import current_pipeline

    return current_pipeline().run(ClassifyRequest.parse(fields)).body()


def read(
    urls: Sequence[str] | str,
    *,
    query: str | None = None,
    max_characters: int | None = None,
    offset: int | None = None,
    verbosity: str | None = None,
    safety: str | None = None,
) -> dict[str, Any]:
    """Read up to ten pages and judge each. Returns the body of `POST /read`. Needs no key."""
    fields = dict(locals())
    from sift.models.requests import ReadRequest
    from sift.wiring import current_pipeline

    return current_pipeline().run(ReadRequest.parse(fields)).body()
