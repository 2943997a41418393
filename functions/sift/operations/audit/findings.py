"""All that an audit found. The terminal, the JSON, the tables and the page are views of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, cast

from sift.citations.report import Sentence
from sift.documents.load import Document
from sift.models.claims import page_key
from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.operations.reply import present, reply_to
from sift.references.check import Reference
from sift.text.plain import one_line
from sift.types import AuditReply, CheckedClaim, PageStatus

Existence = Literal["exists", "dead", "unreachable", "not confirmed"]
# What each status shows about whether the page exists. The others show nothing.
_EXISTENCE: dict[PageStatus, Existence] = {
    "read": "exists",
    "unsupported": "exists",
    "too_large": "exists",
    "failed": "unreachable",
    "timeout": "unreachable",
}
FAULTY_CLAIMS = ("contradicted", "details_missing", "not_found")
FAULTY_REFERENCES = ("no_such_id", "mismatch")


class Place(NamedTuple):
    document: Document
    line: int


class AuditedLink(NamedTuple):
    item: Item
    place: Place  # where its address is first written
    cited_at: Place | None  # the first claim that cites it
    never_cited: bool  # it is only in the list of sources

    @property
    def existence(self) -> Existence | None:
        """None if sift did not try to read the page."""
        if not (page := self.item.page):
            return None
        if "dead_link" in self.item.cautions:
            return "dead"
        if "page_not_confirmed" in self.item.cautions:
            return "not confirmed"
        return _EXISTENCE.get(page.status, "not confirmed")

    @property
    def archive_url(self) -> str | None:
        """The Wayback Machine sends this to its latest copy, if it has one."""
        is_gone = self.existence == "dead" or "page_not_confirmed" in self.item.cautions
        return f"https://web.archive.org/web/{self.item.result.url}" if is_gone else None

    @property
    def is_a_problem(self) -> bool:
        cautions = set(self.item.cautions) - {"unverified_publisher"}
        return bool(self.item.action == "block" or cautions or self.existence == "unreachable")


class CitedSentence(NamedTuple):
    sentence: Sentence
    place: Place
    checked: CheckedClaim

    @property
    def is_a_problem(self) -> bool:
        return self.checked["finding"] in FAULTY_CLAIMS or "link_text_missing" in self.checked


class Unresolved(NamedTuple):
    marker: str
    place: Place


@dataclass(frozen=True)
class Audit:
    documents: list[Document]
    outcome: Outcome
    links: list[AuditedLink]  # these four are in the order of the files
    claims: list[CitedSentence]
    unresolved: list[Unresolved]
    references: list[tuple[Reference, Place]]
    could_fetch: bool

    @cached_property
    def sources(self) -> dict[str, Item]:
        return {link.item.result.url: link.item for link in self.links}

    @cached_property
    def _by_page(self) -> dict[str, Item]:
        return {page_key(url): item for url, item in self.sources.items()}

    def cited_by(self, sentence: Sentence) -> list[Item]:
        return [self._by_page[key] for key in dict.fromkeys(map(page_key, sentence.urls))]

    def links_worst_first(self) -> list[AuditedLink]:
        def merit(link: AuditedLink) -> tuple[float, ...]:
            item, state = link.item, link.existence
            faults = item.flag, state == "dead", item.action == "block", state == "unreachable"
            return *(not fault for fault in faults), item.action == "keep", item.weight

        return sorted(self.links, key=merit)

    def claims_worst_first(self) -> list[CitedSentence]:
        order = (*FAULTY_CLAIMS, "not_checked", "passage_found", "supported")
        return sorted(self.claims, key=lambda claim: order.index(claim.checked["finding"]))

    def doubtful_references(self) -> list[tuple[Reference, Place]]:
        return [
            (reference, place)
            for reference, place in self.references
            if reference.finding in FAULTY_REFERENCES or (reference.work and reference.work.notice)
        ]

    def where(self, place: Place) -> str:
        name = f"{one_line(place.document.name, 300)}:" if len(self.documents) > 1 else ""
        return f"{name}{place.line}" if name else f"{place.document.unit} {place.line}"

    def body(self) -> AuditReply:
        reply = reply_to(self.outcome)
        lists = {
            "results": [
                {
                    **result,
                    **self._at(link.place),
                    **present(
                        finding=link.existence,
                        archive_url=link.archive_url,
                        never_cited=link.never_cited,
                    ),
                }
                for result, link in zip(reply["results"], self.links, strict=True)
            ],
            "claims": [
                {**self._at(c.place), **c.checked, "urls": c.sentence.urls} for c in self.claims
            ],
            "unresolved": [{**self._at(place), "marker": text} for text, place in self.unresolved],
            "references": [{**self._at(place), **_reference(r)} for r, place in self.references],
        }
        return cast(AuditReply, {**reply, **lists})

    def _at(self, place: Place) -> dict[str, object]:
        return {**present(file=len(self.documents) > 1 and place.document.name), "line": place.line}


def _reference(reference: Reference) -> dict[str, object]:
    work = reference.work
    return {
        "text": reference.text,
        "finding": reference.finding,
        **present(
            reason=reference.reason, record=work and work.as_record(), notice=work and work.notice
        ),
    }
