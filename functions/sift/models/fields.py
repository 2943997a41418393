"""The kinds of value that requests hold, each forgiving of harmless slips."""

import contextlib
import re
from datetime import date, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

from sift.errors import InputError
from sift.text.plain import one_line
from sift.urls.address import parse_url

MAX_QUERY_CHARACTERS = 400
MAX_QUERY_WORDS = 50
MAX_TEXT_CHARACTERS = 50_000
MAX_PAGES = 10
T = TypeVar("T", bound=str)


def fits_a_query(text: str) -> bool:
    return 0 < len(text) <= MAX_QUERY_CHARACTERS and len(text.split()) <= MAX_QUERY_WORDS


def _query(value: Any) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = str(value)
    query = one_line(value, len(value)) if isinstance(value, str) else ""
    if not fits_a_query(query):
        raise ValueError(
            f"must be text of 1-{MAX_QUERY_CHARACTERS} characters"
            f" and at most {MAX_QUERY_WORDS} words"
        )
    return query


def _whole_number(lowest: int, highest: int) -> BeforeValidator:
    def read(value: Any) -> int:
        digits = re.fullmatch(r"([0-9]{1,9})(\.0)?", str(value).strip())
        if not digits or not lowest <= int(digits[1]) <= highest:
            raise ValueError(f"must be a whole number from {lowest} to {highest:,}")
        return int(digits[1])

    return BeforeValidator(read)


def _domain(value: str) -> str:
    address = parse_url("https://" + re.sub(r"^(https?://|\*?\.)", "", value.strip(), flags=re.I))
    if address is None or address.segments:
        raise ValueError("must be a domain with no path, such as example.com or gov.uk")
    return address.host


def split_list(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _urls(value: Any) -> Any:
    return value.split() if isinstance(value, str) else value  # a URL may hold a comma


def _day(value: Any) -> date:
    if isinstance(value, date | str):
        with contextlib.suppress(ValueError):
            if 1900 <= (day := datetime.fromisoformat(str(value).strip()).date()).year < 3000:
                return day
    raise ValueError("must be an ISO date, such as 2026-01-31")


ANY_CASE = BeforeValidator(lambda v: v.strip().lower() if isinstance(v, str) else v)
Query = Annotated[str, Field(min_length=1, max_length=400), BeforeValidator(_query)]
Domains = Annotated[
    list[Annotated[str, AfterValidator(_domain)]], Field(max_length=20), BeforeValidator(split_list)
]
# The schema names no format, so that a model which must fill every field can send "".
Day = Annotated[date, BeforeValidator(_day), WithJsonSchema({"type": "string"})]
ResultCount = Annotated[int, Field(ge=1, le=20), _whole_number(1, 20)]
PageCount = Annotated[int, Field(ge=0, le=MAX_PAGES), _whole_number(0, MAX_PAGES)]
Offset = Annotated[int, Field(ge=0), _whole_number(0, 10_000_000)]
Urls = Annotated[list[str], Field(min_length=1, max_length=MAX_PAGES), BeforeValidator(_urls)]
Characters = Annotated[
    int, Field(ge=0, le=MAX_TEXT_CHARACTERS), _whole_number(0, MAX_TEXT_CHARACTERS)
]


def one_of(choices: tuple[T, ...], value: object, what: str) -> T:
    """The choice that a person typed, in any case."""
    for choice in choices:
        if str(value).strip().lower() == choice:
            return choice
    found = "missing" if value is None else f"'{one_line(str(value), 40)}'"
    raise InputError(f"{what} is {found}; it must be one of {', '.join(choices)}.")


def _country(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[A-Za-z]{2}|(?i:all)", value.strip()):
        raise ValueError("must be a two-letter ISO code such as US or DE, or ALL")
    return value.strip().upper()


def _language(value: Any) -> str:
    code = value.strip().lower().replace("_", "-") if isinstance(value, str) else ""
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,4}){0,2}", code):
        raise ValueError("must be an ISO language code such as en, ja or pt-BR")
    return code


Country = Annotated[str, BeforeValidator(_country)]
Language = Annotated[str, BeforeValidator(_language)]
