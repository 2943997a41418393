"""The requests. Each kind says where its results come from and which of them it returns."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from sift.errors import InputError
from sift.models.base import Model
from sift.models.locales import Country, Language
from sift.models.problems import describe
from sift.models.results import Listing, Result, read_result
from sift.models.verdicts import PolicyName
from sift.parsing.replies import find_items
from sift.parsing.text import one_line
from sift.parsing.urls import parse_url

MAX_QUERY_CHARACTERS = 400
MAX_QUERY_WORDS = 50
MAX_CLASSIFIED = 100

Verbosity = Literal["full", "concise", "summary"]
Profile = Literal["default", "academic", "dev", "no_affiliate"]
Freshness = Literal["day", "week", "month", "year"]


def _query(value: Any) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = str(value)
    query = one_line(value, len(value)) if isinstance(value, str) else ""
    if not 0 < len(query) <= MAX_QUERY_CHARACTERS or len(query.split()) > MAX_QUERY_WORDS:
        raise ValueError(
            f"must be text of 1-{MAX_QUERY_CHARACTERS} characters"
            f" and at most {MAX_QUERY_WORDS} words"
        )
    return query


def _count(value: Any) -> int:
    if not re.fullmatch(r"([1-9]|1[0-9]|20)(\.0)?", str(value).strip()):
        raise ValueError("must be a whole number from 1 to 20")
    return int(float(value))


def _domain(value: str) -> str:
    address = parse_url("https://" + re.sub(r"^(https?://|\*?\.)", "", value.strip(), flags=re.I))
    if address is None or address.segments:
        raise ValueError("must be a domain with no path, such as example.com or gov.uk")
    return address.host


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _results(value: Any) -> list[Result]:
    items = find_items(value)
    if len(items) > MAX_CLASSIFIED:
        raise ValueError(f"holds {len(items)} results; the limit is {MAX_CLASSIFIED}")
    return [read_result(item) for item in items]


_ANY_CASE = BeforeValidator(lambda v: v.strip().lower() if isinstance(v, str) else v)
_TEXT = {"type": "string"}
RESULT_LIST_SCHEMA: dict[str, Any] = {
    "type": "array",
    "maxItems": MAX_CLASSIFIED,
    "items": {
        "type": "object",
        "properties": {"url": _TEXT, "title": _TEXT, "description": _TEXT},
        "required": ["url"],
    },
}
_PROVIDER_REPLY_SCHEMA = {"type": "object", "description": "A search provider's untouched reply."}

Query = Annotated[str, Field(min_length=1, max_length=400), BeforeValidator(_query)]
Domains = Annotated[
    list[Annotated[str, AfterValidator(_domain)]], Field(max_length=20), BeforeValidator(_split)
]


Search = Callable[["SearchRequest"], Listing]


class Selection(NamedTuple):
    """Which of the fetched results the reply holds."""

    limit: int | None = None
    profile: Profile | None = None


class Request(Model):
    model_config = ConfigDict(extra="forbid")
    operation: ClassVar[str]
    # Whether the caller wrote the results' text. A verdict on such text is never shared.
    callers_text: ClassVar[bool] = True

    query: Query | None = Field(None, description="For the log; it affects no verdict.")
    verbosity: Annotated[Verbosity, _ANY_CASE] = Field(
        "concise", description="summary: actions only. concise: adds tiers. full: adds evidence."
    )
    safety: Annotated[PolicyName, _ANY_CASE] = Field(
        "standard", description="How readily a result is marked block."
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


class SearchRequest(Request):
    operation = "search"
    callers_text = False

    query: Query = Field(description="At most 50 words.")
    max_results: Annotated[int, Field(ge=1, le=20), BeforeValidator(_count)] = 10
    country: Country | None = Field(None, description="ISO code, such as DE.")
    search_lang: Language | None = Field(None, description="ISO code, such as ja.")
    profile: Annotated[Profile, _ANY_CASE] = Field(
        "default",
        description="academic and dev favour such sources; no_affiliate ranks affiliates last.",
    )
    freshness: Annotated[Freshness | None, _ANY_CASE] = None
    include_domains: Domains = Field([], description="Only these, such as gov.uk.")
    exclude_domains: Domains = Field([], description="None of these.")

    def retrieve(self, search: Search) -> Listing:
        return search(self)

    @property
    def selection(self) -> Selection:
        return Selection(self.max_results, self.profile)


class ClassifyRequest(Request):
    operation = "classify"

    results: Annotated[
        list[Any],
        PlainValidator(_results),
        WithJsonSchema({"anyOf": [RESULT_LIST_SCHEMA, _PROVIDER_REPLY_SCHEMA]}),
    ]

    def retrieve(self, search: Search) -> Listing:
        return Listing(self.results)


def _is_blank(value: Any) -> bool:
    # Some MCP clients send an omitted option as the string "null".
    return value is None or (isinstance(value, str) and value.strip() in ("", "null"))
