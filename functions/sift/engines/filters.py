"""Dropping results outside the requested domains and dates, which engines treat as advice."""

import dataclasses
from datetime import date

from sift.models.requests import SearchRequest
from sift.models.results import Listing, SearchResult
from sift.urls.address import Address, parents, parse_url
from sift.urls.links import unwrap


def enforce(request: SearchRequest, listing: Listing) -> Listing:
    wanted = [r for r in listing.results if _in_domains(r, request) and _in_dates(r, request)]
    results, hints = wanted[: request.fetch_count], list(listing.hints)
    undated = sum(result.published is None for result in results)
    if undated and (request.earliest or request.until):
        hints.append(
            f"{undated} of {len(results)} fetched results have no date, so they may lie outside"
            " the dates asked for."
        )
    if listing.results and not wanted:
        hints.append("The engine found only results outside the domains or dates asked for.")
    return dataclasses.replace(listing, results=results, hints=hints, spare=wanted[len(results) :])


def _in_domains(result: SearchResult, request: SearchRequest) -> bool:
    if result.address is None:
        return False
    if not (request.include_domains or request.exclude_domains):
        return True
    address = parse_url(unwrap(result.url).target or "") or result.address
    included = not request.include_domains or _covers(request.include_domains, address)
    return included and not _covers(request.exclude_domains, address)


def _covers(filters: list[str], address: Address) -> bool:
    """A filter is a domain or, from Tavily's route, a domain with a path."""
    paths = ("/".join([host, *address.segments, ""]) for host in parents(address.host))
    starts = tuple(f"{each}/" for each in filters)
    return any(path.startswith(starts) for path in paths)


def _in_dates(result: SearchResult, request: SearchRequest) -> bool:
    if result.published is None:
        return True
    day = date.fromisoformat(result.published)
    return (request.earliest or date.min) <= day <= (request.until or date.max)
