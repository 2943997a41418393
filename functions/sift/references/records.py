"""A work's record, from the replies of Crossref and DataCite."""

import re
from typing import Any, NamedTuple, cast

from sift.errors import InvalidReply
from sift.models.items import Notice
from sift.text.plain import plain_text
from sift.types import WorkRecord

_DATES = ("issued", "published-print", "published-online")
_RETRACTING = {"retraction", "withdrawal", "removal"}


class Work(NamedTuple):
    title: str
    authors: tuple[str, ...] = ()  # family names
    years: tuple[int, ...] = ()  # online and in print, the one to cite first
    doi: str | None = None
    venue: str = ""
    notice: Notice | None = None

    def as_record(self) -> WorkRecord:
        fields = {
            "authors": list(self.authors[:10]),
            "year": self.years and self.years[0],
            "doi": self.doi,
        }
        return cast(WorkRecord, {"title": self.title} | {k: v for k, v in fields.items() if v})


def from_crossref(work: Any) -> Work:
    try:
        years = (work[name]["date-parts"][0][0] for name in _DATES if name in work)
        return Work(
            _text(": ".join([*work.get("title", [])[:1], *work.get("subtitle", [])[:1]])),
            tuple(_text(a.get("family") or a.get("name") or "") for a in work.get("author", [])),
            tuple(int(year) for year in years if year),
            _text(work["DOI"]),
            _text(
                " ".join([*work.get("container-title", []), *work.get("short-container-title", [])])
            ),
            _notice({update["type"] for update in work.get("updated-by", [])}),
        )
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InvalidReply("not a Crossref record") from error


def from_datacite(reply: Any) -> Work:
    try:
        work = reply["data"]["attributes"]
        names = (a.get("familyName") or a["name"].partition(",")[0] for a in work["creators"])
        return Work(
            _text("".join(each["title"] for each in work["titles"][:1])),
            tuple(map(_text, names)),
            (int(work["publicationYear"]),) if work.get("publicationYear") else (),
            _text(work["doi"]),
        )
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InvalidReply("not a DataCite record") from error


def _text(html: str) -> str:
    return plain_text(re.sub(r"</?(mml:\w+|scp|jats:\w+)[^<>]*>", "", html), 500)


def _notice(updates: set[str]) -> Notice | None:
    if "reinstatement" in updates:
        return None
    return (
        "retracted"
        if updates & _RETRACTING
        else "concern"
        if "expression_of_concern" in updates
        else None
    )
