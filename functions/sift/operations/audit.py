"""Audit: judge every link that some documents cite, and say whether each page exists."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sift.citations.files import Citation, citations
from sift.inputs.documents import read_file
from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.models.results import read_result
from sift.operations.classify import ClassifyRequest
from sift.operations.reply import reply_to
from sift.pages.extraction.walls import is_named_like_a_wall
from sift.types import PageStatus
from sift.urls.address import parse_url

NO_LINKS = "No links were found."

Existence = Literal["exists", "dead", "unreachable", "not confirmed"]

# What each status shows about whether the page exists. The others show nothing.
_EXISTENCE: dict[PageStatus, Existence] = {
    "read": "exists",
    "unsupported": "exists",
    "too_large": "exists",
    "not_found": "dead",
    "failed": "unreachable",
    "timeout": "unreachable",
}
_HOME = re.compile(r"/?([a-z]{2}([-_][a-z]{2,4})?(/|$))?((index|default|home)(\.\w+)?/?)?", re.I)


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
        is_another = self.was_sent_home or is_named_like_a_wall(self.item.subject.title)
        if page.status == "read" and is_another:
            return "not confirmed"
        return _EXISTENCE.get(page.status, "not confirmed")

    @property
    def was_sent_home(self) -> bool:
        """Many sites answer an invented address with their home page."""
        asked, given = self.item.result.address, parse_url(self.item.leads_to or "")
        if not (asked and given and asked.host == given.host) or "?" in given.canonical:
            return False
        return bool(_HOME.fullmatch(given.path) and not _HOME.fullmatch(asked.path))


@dataclass(frozen=True)
class Audit:
    outcome: Outcome
    links: list[AuditedLink]  # in the order of the files
    names_files: bool

    def worst_first(self) -> list[AuditedLink]:
        def merit(link: AuditedLink) -> tuple[float, ...]:
            item, state = link.item, link.existence
            faults = item.flag, item.action == "block", state == "dead", state == "unreachable"
            return *(not fault for fault in faults), item.action == "keep", item.weight

        return sorted(self.links, key=merit)

    def fails(self, gates: Collection[str]) -> bool:
        """Whether any link is `dead`, is to `block`, or is to `tag` or block, as the gates ask."""
        found = {link.item.action for link in self.links} | {x.existence for x in self.links}
        return not found.isdisjoint(gates) or ("block" in found and "tag" in gates)

    def body(self) -> dict[str, Any]:
        reply = reply_to(self.outcome)
        results = [
            {**result, **({"file": cited.file} if self.names_files else {}), "line": cited.line}
            for result, (_, cited) in zip(reply["results"], self.links, strict=True)
        ]
        return {**reply, "results": results}


def audit(
    files: Sequence[Path],
    judge: Callable[[ClassifyRequest], Outcome],
    *,
    read: bool = True,
    form: str | None = None,
    **options: str | None,
) -> Audit:
    """`options` are classify's `safety` and `verbosity`."""
    request = AuditRequest.parse({"results": [], "max_characters": 0, **options})
    files = list(dict.fromkeys(files))
    cited = citations(map(read_file, files), form)
    # Only the address is judged: what an author calls a link is no evidence about it.
    results = [read_result(citation.url) for citation in cited]
    outcome = judge(request.model_copy(update={"results": results, "read": read * len(cited)}))
    if not cited:
        outcome.hints_by_topic = {"sources": [NO_LINKS]}
    return Audit(outcome, list(map(AuditedLink, outcome.returned, cited)), len(files) > 1)
