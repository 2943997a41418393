"""The requests. Each kind says where its results come from and which of them it returns."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import (
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from sift.errors import InputError
from sift.inputs.replies import find_items, is_braves
from sift.models.base import Model
from sift.models.fields import (
    ANY_CASE,
    Characters,
    Day,
    Domains,
    Offset,
    PageCount,
    Query,
    ResultCount,
    Urls,
)
from sift.models.locales import Country, Language
from sift.models.problems import describe
from sift.models.results import Listing, SearchResult, read_result
from sift.models.verdicts import PolicyName
from sift.text.plain import one_line

MAX_CLASSIFIED = 100
MAX_FETCHED = 20

Verbosity = Literal["full", "concise", "summary"]
Profile = Literal["default", "academic", "dev", "no_affiliate"]
Freshness = Literal["day", "week", "month", "year", "any"]
Topic = Literal["web", "news"]

FRESH_DAYS = {"day": 1, "week": 7, "month": 31, "year": 365}


def _results(reply: Any) -> list[SearchResult]:
    items = find_items(reply)
    if len(items) > MAX_CLASSIFIED:
        raise ValueError(f"holds {len(items)} results; the limit is {MAX_CLASSIFIED}")
    return [read_item(item, reply) for item in items]


def read_item(item: Any, reply: Any) -> SearchResult:
    """One of the items that `find_items` found in a caller's reply."""
    return replace(read_result(item, html=is_braves(reply) or is_braves(item)), html=_html(item))


def _html(item: Any) -> str | None:
    html = item.get("html") if isinstance(item, Mapping) else None
    return html if isinstance(html, str) and html.strip() else None


_TEXT = {"type": "string"}
RESULT_LIST_SCHEMA: dict[str, Any] = {
    "type": "array",
    "maxItems": MAX_CLASSIFIED,
    "items": {
        "type": "object",
        "properties": {
            "url": _TEXT,
            "title": _TEXT,
            "description": _TEXT,
            "html": {**_TEXT, "description": 'The whole page, or "".'},
            "id": {"anyOf": [_TEXT, {"type": "integer"}], "description": 'Echoed back, or "".'},
        },
        "required": ["url"],
    },
}
_PROVIDER_REPLY_SCHEMA = {"type": "object", "description": "A search provider's untouched reply."}

Search = Callable[["SearchRequest"], Listing]


class Selection(NamedTuple):
    """Which of the fetched results the reply holds."""

    limit: int | None = None
    profile: Profile | None = None
    may_hide: bool = False
    skip_blocked: bool = False


class TextWanted(NamedTuple):
    """Which text each result comes with. With a query it is the best passages."""

    limit: int
    query: str | None
    offset: int = 0
    if_blocked: bool = False


class Request(Model):
    model_config = ConfigDict(extra="forbid")
    operation: ClassVar[str]
    # Whether the caller wrote the results' text. A verdict on such text is never shared.
    callers_text: ClassVar[bool] = True
    # Whether the results answer one query, so that what they are as a whole means something.
    is_a_ranking: ClassVar[bool] = True

    query: Query | None = Field(None, description="Picks the passages.")
    max_characters: Characters = Field(800, description="Text per result, usually 800. 0: none.")
    verbosity: Annotated[Verbosity, ANY_CASE] = Field(
        "concise", description="Usually concise. summary omits tiers; full adds evidence."
    )
    safety: Annotated[PolicyName, ANY_CASE] = Field(
        "standard", description="How readily to block. Usually standard."
    )

    @model_validator(mode="before")
    @classmethod
    def _read_blank_as_absent(cls, fields: Any) -> Any:
        if not isinstance(fields, Mapping):
            raise ValueError(f"must be a JSON object with {', '.join(cls.model_fields)}")
        for name in fields:
            if name not in cls.model_fields:
                raise ValueError(
                    f"has no field '{one_line(str(name), 40)}';"
                    f" the fields are {', '.join(cls.model_fields)}"
                )
        return {
            name: value
            for name, value in fields.items()
            if cls.model_fields[name].is_required() or not _is_blank(value)
        }

    @classmethod
    def parse(cls, fields: Any) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError(describe(error.errors())) from error

    def retrieve(self, search: Search) -> Listing:
        raise NotImplementedError

    @property
    def selection(self) -> Selection:
        return Selection()

    @property
    def pages_to_fetch(self) -> int:
        raise NotImplementedError

    @property
    def text(self) -> TextWanted:
        return TextWanted(0 if self.verbosity == "summary" else self.max_characters, self.query)


class SearchRequest(Request):
    operation = "search"
    callers_text = False

    query: Query = Field(description="At most 50 words.")
    max_results: ResultCount = Field(10, description="Usually 10.")
    country: Country | None = Field(None, description="ISO code, as DE.")
    search_lang: Language | None = Field(None, description="ISO code, as ja.")
    profile: Annotated[Profile, ANY_CASE] = Field(
        "default", description="Sources to rank first. default: no preference."
    )
    topic: Annotated[Topic, ANY_CASE] = Field("web", description="web: no limit.")
    freshness: Annotated[Freshness, ANY_CASE] = Field("any", description="any: no limit.")
    since: Day | None = Field(None, description="Earliest date, as 2026-01-31.")
    until: Day | None = Field(None, description="Latest date.")
    read: PageCount = Field(0, description="Top results to open. 0: none.")
    include_domains: Domains = Field([], description="Only these, as gov.uk.")
    exclude_domains: Domains = Field([], description="Never these.")

    @model_validator(mode="after")
    def _check_dates(self) -> Self:
        if self.earliest and self.until and self.earliest > self.until:
            raise ValueError("asks for no dates at all: until is before since or freshness")
        return self

    @property
    def earliest(self) -> date | None:
        """The first day allowed by `since` and `freshness` together."""
        if self.freshness == "any":
            return self.since
        # One day more, because a page is dated in its own time zone.
        fresh = datetime.now(UTC).date() - timedelta(days=FRESH_DAYS[self.freshness] + 1)
        return max(fresh, self.since or fresh)

    @property
    def fetch_count(self) -> int:
        """Five more than are returned, which gives the aggregate a wider view."""
        return min(self.max_results + 5, MAX_FETCHED)

    @property
    def pages_to_fetch(self) -> int:
        return min(self.read, self.max_results)

    def retrieve(self, search: Search) -> Listing:
        return search(self)

    @property
    def selection(self) -> Selection:
        return Selection(self.max_results, self.profile, may_hide=True)


class ClassifyRequest(Request):
    operation = "classify"

    results: Annotated[
        list[Any],
        PlainValidator(_results),
        WithJsonSchema({"anyOf": [RESULT_LIST_SCHEMA, _PROVIDER_REPLY_SCHEMA]}),
    ]
    read: PageCount = Field(0, description="Top results to open. 0: none.")

    def retrieve(self, search: Search) -> Listing:
        return Listing(self.results)

    @property
    def pages_to_fetch(self) -> int:
        return self.read


class ReadRequest(Request):
    operation = "read"
    is_a_ranking = False
    callers_text = False

    urls: Urls
    max_characters: Characters = Field(8000, description="Text per page, usually 8000.")
    offset: Offset = Field(0, description="0, or an earlier next_offset.")

    def retrieve(self, search: Search) -> Listing:
        return Listing([read_result(url) for url in self.urls])

    @property
    def pages_to_fetch(self) -> int:
        return len(self.urls)

    @property
    def text(self) -> TextWanted:
        """The caller asked for these pages, so neither a tier nor the verbosity withholds them."""
        return TextWanted(self.max_characters, self.query, self.offset, if_blocked=True)


def _is_blank(value: Any) -> bool:
    # Some MCP clients send an omitted option as the string "null".
    return value is None or (isinstance(value, str) and value.strip() in ("", "null"))
