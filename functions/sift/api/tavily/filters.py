"""Tavily's domain filters, which may have a path."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from sift.engines.tavily import MOST_EXCLUDED, MOST_INCLUDED
from sift.models.fields import split_list
from sift.urls.address import parse_url


def _filter(value: str) -> str:
    bare = re.sub(r"^(https?://)?(\*?\.)?|/\*+$", "", value.strip(), flags=re.I)
    if not (address := parse_url(f"https://{bare}")):
        raise ValueError("must be a domain, such as example.com or example.com/docs")
    return "/".join([address.host, *address.segments])


def _without_blanks(value: Any) -> Any:
    listed = split_list(value)
    return [each for each in listed if each != ""] if isinstance(listed, list) else listed


_Filters = list[Annotated[str, AfterValidator(_filter)]]
Included = Annotated[_Filters, Field(max_length=MOST_INCLUDED), BeforeValidator(_without_blanks)]
Excluded = Annotated[_Filters, Field(max_length=MOST_EXCLUDED), BeforeValidator(_without_blanks)]
