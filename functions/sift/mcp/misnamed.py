"""Telling a model's slip from a field that its client added for itself, such as `sessionId`.

Ignoring a slip would drop a filter in silence, so it is an error that the model can mend.
"""

import difflib
import re
from collections.abc import Collection

from sift.errors import InputError
from sift.operations.table import OPERATIONS
from sift.text.plain import one_line

_EVERY_FIELD = {name for each in OPERATIONS.values() for name in each.request.model_fields}
# What other search tools call the same option.
_SYNONYMS = {
    "max_results": ("count", "limit", "num", "numresults", "topk"),
    "include_domains": ("domains", "alloweddomains", "site", "sites"),
    "exclude_domains": ("blockeddomains",),
    "search_lang": ("lang", "language", "searchlanguage"),
    "freshness": ("timerange", "recency"),
    "since": ("startdate",),
    "until": ("enddate",),
    "max_characters": ("maxchars", "maxlength"),
    "offset": ("nextoffset", "startindex"),
}


def refuse_misnamed(name: str, fields: Collection[str]) -> None:
    problem = f"The request has no field '{one_line(name, 40)}'"
    if meant := _meant(name, fields):
        raise InputError(f"{problem}. Did you mean {meant}?")
    if name in _EVERY_FIELD:  # another tool's option
        raise InputError(f"{problem}; the fields are {', '.join(fields)}.")


def _meant(name: str, fields: Collection[str]) -> str | None:
    if re.search(r"^_|(_id|Id|ID)$", name):  # `_query` and `profileId` are bookkeeping
        return None
    letters = re.sub(r"[\W_]", "", name[:40]).lower()
    synonyms = [field for field in fields if letters in _SYNONYMS.get(field, ())]
    alike = [field for field in fields if _is_alike(letters, field.replace("_", ""))]
    return next(iter(synonyms + alike), None)


def _is_alike(name: str, field: str) -> bool:
    """The first letter has to match, or `thread` would be taken for `read`."""
    return name[:1] == field[0] and (
        sorted(name) == sorted(field) or difflib.SequenceMatcher(None, name, field).ratio() >= 0.8
    )
