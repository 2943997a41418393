"""What the pipeline needs to know of any request, and the search that the engines are given."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import (
    ConfigDict,
    Field,
    model_validator,
)

from sift.models.base import Model
from sift.models.fields import (
    ANY_CASE,
    Characters,
    Country,
    Day,
    Domains,
    Language,
    PageCount,
    Query,
    ResultCount,
)
from sift.models.items import Item
from sift.models.pages import Content
from sift.models.results import Listing
from sift.text.plain import one_line
from sift.types import CheckedClaim, Freshness, PolicyName, Profile, Topic, Verbosity

MAX_FETCHED = 20

FRESH_DAYS = {"day": 1, "week": 7, "month": 31, "year": 365}


Search = Callable[["SearchRequest"], Listing]


class Selection(NamedTuple):
    """Which of the fetched results the reply holds."""

    limit: int | None = None
    profile: Profile | None = None
    may_hide: bool = False
    skip_blocked: bool = False
    best_first: bool = False  # blocked results go last, and a dependable one is not cut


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
    # Whether the results answer one query. Only then do the hints describe them as a whole.
    is_a_ranking: ClassVar[bool] = True
    # What the hints call the results.
    noun: ClassVar[str] = "fetched results"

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

    def retrieve(self, search: Search) -> Listing:
        raise NotImplementedError

    def examine(self, item: Item, content: Content) -> object:
        """What to keep of a page as its `ReadAttempt.seen`. It runs on the page's own thread."""
        return None

    def check_claims(self, items: Sequence[Item]) -> list[CheckedClaim]:
        """Runs once the pages are read."""
        return []

    @property
    def is_thorough(self) -> bool:
        return False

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
    thorough: bool = Field(False, description="Open doubtful pages, retry if poor. Usually false.")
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
    def is_thorough(self) -> bool:
        return self.thorough

    @property
    def selection(self) -> Selection:
        return Selection(self.max_results, self.profile, may_hide=True, best_first=self.thorough)


class FollowUp(SearchRequest):
    """A thorough search's second question, for the engine that answered its first."""

    engine: str
    page: int = 1


def page_of(request: SearchRequest) -> int:
    return request.page if isinstance(request, FollowUp) else 1


def _is_blank(value: Any) -> bool:
    # Some MCP clients send an omitted option as the string "null".
    return value is None or (isinstance(value, str) and value.strip() in ("", "null"))
