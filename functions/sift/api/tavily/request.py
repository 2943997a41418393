"""Tavily's search request, and the search of sift's that it stands for."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, model_validator

from sift.api.tavily.filters import Excluded, Included
from sift.engines.tavily import COUNTRY_NAMES
from sift.errors import InputError
from sift.models.base import Model
from sift.models.fields import (
    ANY_CASE,
    MAX_PAGES,
    MAX_QUERY_CHARACTERS,
    MAX_QUERY_WORDS,
    Day,
)
from sift.models.requests import MAX_FETCHED, SearchRequest, Selection
from sift.text.plain import cut_point

# Reversed, so that the United Kingdom is GB and not UK.
_COUNTRY_CODES = {name: code for code, name in reversed(COUNTRY_NAMES.items())}
_FRESHNESS = {"d": "day", "w": "week", "m": "month", "y": "year"}

TimeRange = Literal["day", "week", "month", "year", "d", "w", "m", "y"]


def first_words(query: Any) -> Any:
    """Cuts a query to what the engines take. Apps would show an error as no results."""
    if not isinstance(query, str):
        return query
    words = " ".join(query.split()[:MAX_QUERY_WORDS])
    return words[: cut_point(words, 0, MAX_QUERY_CHARACTERS)]


class TavilyBody(Model):
    @model_validator(mode="before")
    @classmethod
    def _read_blank_as_absent(cls, fields: Any) -> Any:
        if not isinstance(fields, Mapping):
            raise ValueError(f"must be a JSON object with {next(iter(cls.model_fields))}")
        return {name: value for name, value in fields.items() if value not in (None, "", 0)}


class TavilySearch(SearchRequest):
    _asked: "TavilyRequest"

    @property
    def asked(self) -> "TavilyRequest":
        return self._asked

    @property
    def selection(self) -> Selection:
        return super().selection._replace(skip_blocked=True)

    @property
    def pages_to_fetch(self) -> int:
        """The spare results are read too, since they take the places of blocked ones."""
        return self.read


class TavilyRequest(TavilyBody):
    """Any other field is ignored, api_key among them: the key goes in the Authorization header."""

    query: str = Field(coerce_numbers_to_str=True, description="Its first 50 words are used.")
    search_depth: Annotated[str, ANY_CASE] = Field("basic", description="advanced is thorough.")
    include_answer: bool | str = Field(False, description="answer then says that there is none.")
    max_results: int = Field(5, ge=1, description="At most 20 are returned.")
    topic: Annotated[str, ANY_CASE] = Field("general", description="All but news search the web.")
    time_range: Annotated[TimeRange, ANY_CASE] | None = None
    days: int | None = Field(None, ge=1, le=36_500, description="Only for news.")
    start_date: Day | None = None
    end_date: Day | None = None
    include_domains: Included = Field([])
    include_domains_mode: Annotated[Literal["restrict", "prefer"], ANY_CASE] = "restrict"
    exclude_domains: Excluded = Field([])
    country: Annotated[str, ANY_CASE] = Field("", description="A name, such as united states.")
    language: Annotated[str, ANY_CASE] = Field("", description="ISO code, such as ja.")
    include_raw_content: bool | Literal["markdown", "text"] = False

    def as_search(self) -> SearchRequest:
        fields = {
            "query": first_words(self.query),
            "max_results": min(self.max_results, MAX_FETCHED),
            "topic": "news" if self.topic == "news" else "web",
            "freshness": self.time_range and _FRESHNESS[self.time_range[0]],
            "since": self.start_date or self._start_of_days(),
            "until": self.end_date,
            "thorough": self.search_depth == "advanced",
            # Both are only preferences to Tavily, so one that sift does not know is no error.
            "country": _COUNTRY_CODES.get(self.country) or _if_like("[a-z]{2}", self.country),
            "search_lang": _if_like("[a-z]{2}([-_][a-z]{2,4})?", self.language),
            "read": MAX_PAGES if self.include_raw_content else 0,
        }
        try:
            search = TavilySearch.model_validate(fields)
        except ValidationError as error:
            if error.errors()[0]["loc"] == ("query",):
                raise InputError("query must hold some words.") from error
            raise InputError("end_date is before start_date, time_range or days allow.") from error
        search._asked = self
        # sift cannot prefer a domain, and keeping to such a list would lose wanted results.
        included = self.include_domains * (self.include_domains_mode == "restrict")
        domains = {"include_domains": included, "exclude_domains": self.exclude_domains}
        return search.model_copy(update=domains)  # sift's own lists are short, and have no paths

    def _start_of_days(self) -> date | None:
        """Older clients send `days` with every search, though Tavily applies it only to news."""
        if not self.days or self.topic != "news" or self.time_range:
            return None
        return datetime.now(UTC).date() - timedelta(days=self.days)


def _if_like(pattern: str, text: str) -> str | None:
    return text if re.fullmatch(pattern, text) else None
