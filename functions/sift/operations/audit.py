"""Audit: judge every link that some documents cite, and say whether each page exists."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sift.citations.files import Citation, citations
from sift.inputs.files import UserFile
from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.models.results import read_result
from sift.operations.classify import ClassifyRequest
from sift.operations.reply import present, reply_to
from sift.pipeline.pipeline import Pipeline
from sift.types import PageStatus

NO_LINKS = "No links were found."

Existence = Literal["exists", "dead", "unreachable", "not confirmed"]

# What each status shows about whether the page exists. The others show nothing.
_EXISTENCE: dict[PageStatus, Existence] = {
    "read": "exists",
    "unsupported": "exists",
    "too_large": "exists",
    "failed": "unreachable",
    "timeout": "unreachable",
}


_FINDINGS: dict[str, Callable[[Item], bool]] = {
    "block": lambda item: item.action == "block",
    "tag": lambda item: item.action != "keep",
    "dead": lambda item: bool({"dead_link", "page_not_confirmed"} & {*item.cautions}),
}


class AuditRequest(ClassifyRequest):
    noun = "links"


class AuditedLink(NamedTuple):
    item: Item
    citation: Citation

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


@dataclass(frozen=True)
class Audit:
    outcome: Outcome
    links: list[AuditedLink]  # in the order of the files
    names_files: bool
    could_fetch: bool

    def worst_first(self) -> list[AuditedLink]:
        def merit(link: AuditedLink) -> tuple[float, ...]:
            item, state = link.item, link.existence
            faults = item.flag, state == "dead", item.action == "block", state == "unreachable"
            return *(not fault for fault in faults), item.action == "keep", item.weight

        return sorted(self.links, key=merit)

    def fails(self, gates: Collection[str]) -> bool:
        """Whether any link is `dead`, is to `block`, or is to `tag` or block, as the gates ask."""
        return any(_FINDINGS[gate](link.item) for gate in gates for link in self.links)

    def unmade_checks(self, gates: Collection[str]) -> list[str]:
        """Why the gates cannot pass, although they found nothing."""
        states = Counter(link.existence for link in self.links)
        unreached = states["unreachable"]
        on_pages = {
            "SIFT_PAGES is off, so no page was read": bool(self.links) and not self.could_fetch,
            f"{unreached:,} of the pages could not be reached": unreached,
        }
        on_actions = {
            "the safety check failed": self.outcome.safety_check == "failed",
            "the retraction check failed": self.outcome.retraction_check == "failed",
            "the LLM judge gave no verdict on some links": any(
                map(_lacks_verdict, self.outcome.fetched)
            ),
            "no page could be reached": unreached and unreached == len(self.links),
        }
        needed = (on_pages if "dead" in gates else {}) | (
            on_actions if {"block", "tag"} & {*gates} else {}
        )
        return [why for why, applies in needed.items() if applies]

    def body(self) -> dict[str, Any]:
        reply = reply_to(self.outcome)
        results = [
            {
                **result,
                **present(file=self.names_files and link.citation.file),
                "line": link.citation.line,
                **present(finding=link.existence),
            }
            for result, link in zip(reply["results"], self.links, strict=True)
        ]
        return {**reply, "results": results}


def audit(
    files: Sequence[Path],
    pipeline: Pipeline,
    judge: Callable[[ClassifyRequest], Outcome],
    *,
    read: bool = True,
    form: str | None = None,
    **options: str | None,
) -> Audit:
    """`options` are classify's `safety` and `verbosity`."""
    request = AuditRequest.parse({"results": [], "max_characters": 0, **options})
    files = list(dict.fromkeys(files))
    cited = citations(map(UserFile.read, files), form)
    # Only the address is judged: what an author calls a link is no evidence about it.
    results = [read_result(citation.url) for citation in cited]
    if read:
        pipeline.retractions.keep_fresh(waits=True)
    outcome = judge(request.model_copy(update={"results": results, "read": read * len(cited)}))
    if not cited:
        outcome.hints_by_topic = {"sources": [NO_LINKS]}
    links = list(map(AuditedLink, outcome.returned, cited))
    return Audit(outcome, links, len(files) > 1, pipeline.reading.reader.may_fetch)


def _lacks_verdict(item: Item) -> bool:
    return any(s["origin"] == "llm" and "verdict" not in s["type"] for s in item.decision.signals)
