"""Tavily's search request, and the search of sift's that it stands for."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from sift.engines.tavily import COUNTRY_NAMES
from sift.errors import InputError
from sift.models.base import Model
from sift.models.fields import ANY_CASE, MAX_PAGES, MAX_QUERY_WORDS, Day, Domains, Query
from sift.models.requests import MAX_FETCHED, SearchRequest, Selection

# Reversed, so that the United Kingdom is GB and not UK.
_COUNTRY_CODES = {name: code for code, name in reversed(COUNTRY_NAMES.items())}
_FRESHNESS = {"d": "day", "w": "week", "m": "month", "y": "year"}

TimeRange = Literal["day", "week", "month", "year", "d", "w", "m", "y"]


def _first_words(query: Any) -> Any:
    """Cuts a long query. Tavily takes any length, and apps would show an error as no results."""
    return " ".join(query.split()[:MAX_QUERY_WORDS]) if isinstance(query, str) else query


class _Search(SearchRequest):
    @property
    def selection(self) -> Selection:
        return super().selection._replace(skip_blocked=True)

    @property
    def pages_to_fetch(self) -> int:
        """The spare results are read too, since they take the places of blocked ones."""
        return self.read


class TavilyRequest(Model):
    """Any other field is ignored, api_key among them: the key goes in the Authorization header."""

    query: Annotated[Query, BeforeValidator(_first_words)]
    max_results: int = Field(5, ge=1, description="At most 20 are returned.")
    topic: Annotated[str, ANY_CASE] = Field("general", description="All but news search the web.")
    time_range: Annotated[TimeRange, ANY_CASE] | None = None
    days: int | None = Field(None, ge=1, le=36_500, description="Only for news.")
    start_date: Day | None = None
    end_date: Day | None = None
    include_domains: Domains = Field([])
    include_domains_mode: Annotated[Literal["restrict", "prefer"], ANY_CASE] = "restrict"
    exclude_domains: Domains = Field([])
    country: Annotated[str, ANY_CASE] = Field("", description="A name, such as united states.")
    language: Annotated[str, ANY_CASE] = Field("", description="ISO code, such as ja.")
    include_raw_content: bool | Literal["markdown", "text"] = False

    @model_validator(mode="before")
    @classmethod
    def _read_blank_as_absent(cls, fields: Any) -> Any:
        if not isinstance(fields, Mapping):
            raise ValueError("must be a JSON object with a query")
        return {name: value for name, value in fields.items() if value not in (None, "", 0)}

    def as_search(self) -> SearchRequest:
        fields = {
            "query": self.query,
            "max_results": min(self.max_results, MAX_FETCHED),
            "topic": "news" if self.topic == "news" else "web",
            "freshness": self.time_range and _FRESHNESS[self.time_range[0]],
            "since": self.start_date or self._start_of_days(),
            "until": self.end_date,
            # sift cannot prefer a domain, and keeping to the list would lose wanted results.
            "include_domains": self.include_domains * (self.include_domains_mode == "restrict"),
            "exclude_domains": self.exclude_domains,
            # Both are only preferences to Tavily, so one that sift does not know is no error.
            "country": _COUNTRY_CODES.get(self.country) or _if_like("[a-z]{2}", self.country),
            "search_lang": _if_like("[a-z]{2}([-_][a-z]{2,4})?", self.language),
            "read": MAX_PAGES if self.include_raw_content else 0,
        }
        try:
            return _Search.model_validate(fields)
        except ValidationError as error:  # each field is valid, so it is the dates together
            raise InputError("end_date is before start_date, time_range or days allow.") from error

    def _start_of_days(self) -> date | None:
        """Older clients send `days` with every search, though Tavily applies it only to news."""
        if not self.days or self.topic != "news" or self.time_range:
            return None
        return datetime.now(UTC).date() - timedelta(days=self.days)


def _if_like(pattern: str, text: str) -> str | None:
    return text if re.fullmatch(pattern, text) else None
