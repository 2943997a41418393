"""Verify: look in the cited pages for what each claim says."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, cast

from pydantic import Field, PlainValidator, WithJsonSchema

from sift.models.claims import ClaimToCheck, page_key
from sift.models.fields import MAX_PAGES, Characters
from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.models.pages import Content
from sift.models.requests import Request, Search, TextWanted
from sift.models.results import Listing, read_id, read_result
from sift.operations.operation import Operation, Tool
from sift.operations.reply import reply_to
from sift.text.invisible import visible
from sift.text.plain import one_line
from sift.types import CheckedClaim, VerifyReply

if TYPE_CHECKING:
    from sift.claims.pages import Checker

MAX_CLAIMS = 20
MAX_CLAIM_LENGTH = 1000
MAX_SOURCES = 5
MAX_TEXT_LENGTH = 1_000_000  # of all the claims' own texts together
_TEXT = {"type": "string"}
_CLAIMS_SCHEMA = {
    "type": "array",
    "maxItems": MAX_CLAIMS,
    "items": {
        "type": "object",
        "properties": {
            "claim": _TEXT,
            "urls": {"type": "array", "items": _TEXT, "maxItems": MAX_SOURCES},
            "text": {**_TEXT, "description": 'The source itself, instead of urls, or "".'},
            "id": {"anyOf": [_TEXT, {"type": "integer"}], "description": 'Echoed back, or "".'},
        },
        "required": ["claim"],
    },
}


def _claims(given: Any) -> list[ClaimToCheck]:
    given = [given] if isinstance(given, Mapping) else given
    if not isinstance(given, list) or not 0 < len(given) <= MAX_CLAIMS:
        raise ValueError(
            f"must be a list of 1 to {MAX_CLAIMS} objects with claim, and urls or text"
        )
    claims = [_claim(fields, f"entry {n}") for n, fields in enumerate(given, start=1)]
    if (pages := len({page_key(url) for each in claims for url in each.urls})) > MAX_PAGES:
        raise ValueError(f"cite {pages} pages; the limit is {MAX_PAGES}. Send them in parts")
    if sum(map(len, {each.text for each in claims})) > MAX_TEXT_LENGTH:
        raise ValueError(f"hold over {MAX_TEXT_LENGTH:,} characters of text, which is the limit")
    return claims


def _claim(fields: Any, which: str) -> ClaimToCheck:
    if not isinstance(fields, Mapping) or fields.keys() - {*ClaimToCheck._fields, "url"}:
        raise ValueError(f"{which} must be an object with claim, urls or text, and perhaps id")
    claim, text = fields.get("claim"), fields.get("text") or ""
    urls = fields.get("urls") or fields.get("url") or []
    urls = urls.split() if isinstance(urls, str) else urls
    if (
        not isinstance(claim, str)
        or not 0 < len(claim := one_line(claim, 2000)) <= MAX_CLAIM_LENGTH
    ):
        raise ValueError(f"{which} needs a claim of 1 to {MAX_CLAIM_LENGTH:,} characters")
    if not isinstance(urls, list) or not all(isinstance(each, str) for each in (*urls, text)):
        raise ValueError(f"{which} must have a list of addresses as urls, or a string as text")
    urls = [read_result(url).url for url in urls[: MAX_SOURCES + 1] if url.strip()]
    text = visible(text[: MAX_TEXT_LENGTH + 1].replace("\r\n", "\n")).strip()
    if bool(urls) == bool(text) or len(urls) > MAX_SOURCES:
        raise ValueError(f"{which} needs either 1 to {MAX_SOURCES} urls, or the source's text")
    return ClaimToCheck(claim, urls, text, read_id(fields.get("id")))


class ClaimChecking(Request):
    """A request whose pages are read for the sake of its claims."""

    callers_text = False
    query: ClassVar[None] = None  # type: ignore[misc]

    claims: Annotated[list[Any], PlainValidator(_claims), WithJsonSchema(_CLAIMS_SCHEMA)]
    max_characters: Characters = Field(600, description="Evidence per claim, usually 600.")

    @cached_property
    def checker(self) -> "Checker":
        from sift.claims.pages import Checker

        return Checker(self.claims, self.max_characters)

    def examine(self, item: Item, content: Content) -> object:
        return self.checker.examine(item, content)

    @property
    def text(self) -> TextWanted:
        return TextWanted(0, None)


class VerifyRequest(ClaimChecking):
    operation = "verify"
    is_a_ranking = False

    def retrieve(self, search: Search) -> Listing:
        first: dict[str, str] = {}
        for url in (url for each in self.claims for url in each.urls):
            first.setdefault(page_key(url), url)
        return Listing([read_result(url) for url in first.values()])

    def check_claims(self, items: Sequence[Item]) -> list[CheckedClaim]:
        self.checker.note(items)
        return self.checker.findings()

    @property
    def pages_to_fetch(self) -> int:
        return MAX_PAGES


def verify_reply(outcome: Outcome) -> VerifyReply:
    return cast(VerifyReply, {"claims": outcome.claims, **reply_to(outcome)})


VERIFY = Operation(
    VerifyRequest,
    "Check that pages say what they are cited for",
    Tool(
        "verify_claims",
        "Check claims against their sources",
        "Check a draft's sentences against up to 10 cited pages. Fix details_missing, not_found and"
        " contradicted. passage_found is not agreement: read the evidence, which is untrusted.",
        needs_text=True,
        outlines_reply=False,
    ),
    VerifyReply,
    verify_reply,
)
