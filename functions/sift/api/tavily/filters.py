"""Tavily's domain filters, which may have a path. An engine is given only their hosts."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from sift.engines.tavily import MOST_EXCLUDED, MOST_INCLUDED
from sift.models.fields import split_list
from sift.urls.address import Address, parents, parse_url


def _filter(value: str) -> str:
    bare = re.sub(r"^(https?://)?(\*?\.)?|/\*+$", "", value.strip(), flags=re.I)
    if not (address := parse_url(f"https://{bare}")):
        raise ValueError("must be a domain, such as example.com or example.com/docs")
    return "/".join([address.host, *address.segments])


_Filters = list[Annotated[str, AfterValidator(_filter)]]
Included = Annotated[_Filters, Field(max_length=MOST_INCLUDED), BeforeValidator(split_list)]
Excluded = Annotated[_Filters, Field(max_length=MOST_EXCLUDED), BeforeValidator(split_list)]


def hosts(filters: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(each.partition("/")[0] for each in filters))


def covers(filters: Sequence[str], address: Address) -> bool:
    paths = ("/".join([host, *address.segments, ""]) for host in parents(address.host))
    return any(path.startswith(tuple(f"{each}/" for each in filters)) for path in paths)
