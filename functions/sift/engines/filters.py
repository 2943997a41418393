"""Dropping results outside the requested domains and dates, which engines treat as advice."""

import dataclasses
from datetime import date

from sift.models.requests import SearchRequest
from sift.models.results import Listing, SearchResult
from sift.urls.address import parents, parse_url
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
    return dataclasses.replace(listing, results=results, hints=hints)


def _in_domains(result: SearchResult, request: SearchRequest) -> bool:
    if result.address is None:
        return False
    if not (request.include_domains or request.exclude_domains):
        return True
    address = parse_url(unwrap(result.url).target or "") or result.address
    domains = set(parents(address.host))
    included = not request.include_domains or not domains.isdisjoint(request.include_domains)
    return included and domains.isdisjoint(request.exclude_domains)


def _in_dates(result: SearchResult, request: SearchRequest) -> bool:
    if result.published is None:
        return True
    day = date.fromisoformat(result.published)
    return (request.earliest or date.min) <= day <= (request.until or date.max)
