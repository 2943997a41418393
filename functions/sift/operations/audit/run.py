"""Running an audit."""

import contextlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, Any

from pydantic import PlainValidator

from sift.citations.files import check_count, identity
from sift.citations.prose import Mention
from sift.citations.report import Sentence
from sift.documents.load import Document, load
from sift.inputs.files import UserFile
from sift.models.claims import ClaimToCheck, page_key
from sift.models.items import Item
from sift.models.keys import LLM_KEY
from sift.models.outcome import Outcome
from sift.models.results import SearchResult, read_result
from sift.operations.audit.findings import Audit, AuditedLink, CitedSentence, Place, Unresolved
from sift.operations.audit.references import apply_records, references_in, start_asking
from sift.operations.audit.summary import explain_no_links
from sift.operations.classify import ClassifyRequest
from sift.operations.in_parts import run_in_parts
from sift.operations.verify import ClaimChecking
from sift.pipeline.conclude import count_calls, sum_up
from sift.pipeline.pipeline import Pipeline
from sift.settings import Settings
from sift.transport.deadline import Deadline
from sift.types import CheckedClaim

MAX_CLAIMS = 20_000
_BORROWED = "It has no citation of its own, and its paragraph's source does not speak of it."
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


class AuditRequest(ClaimChecking, ClassifyRequest):
    operation = "classify"
    noun = "links"
    callers_text = True

    claims: Annotated[list[Any], PlainValidator(list)]

    def check_claims(self, items: Sequence[Item]) -> list[CheckedClaim]:
        """A claim's pages may be in different parts, so the findings wait until all are read."""
        self.checker.note(items)
        return []


@dataclass(frozen=True)
class Options:
    read: bool = True
    look_up: bool = False
    form: str | None = None
    safety: str | None = None
    verbosity: str | None = None
    saved: Sequence[SearchResult] = ()  # pages to use as they are, instead of fetching them


def audit(
    files: Sequence[UserFile],
    options: Options,
    pipeline: Pipeline,
    settings: Settings,
    progress: Progress = lambda *_: contextlib.nullcontext(lambda _: None),
) -> Audit:
    asked = {"safety": options.safety, "verbosity": options.verbosity}
    request = AuditRequest.parse({"results": [], "claims": [], **asked})
    documents = [load(file, options.form) for file in files]
    written = _distinct_links(documents)
    sentences = [(s, Place(d, d.place(s.line))) for d in documents for s in d.report.sentences]
    claims = _claims(sentences)
    references = [found for document in documents for found in references_in(document)]
    fields = {
        "results": _results([url for url, _ in written.values()], options.saved),
        "claims": [ClaimToCheck(sentence.text[:2000], sentence.urls) for sentence, _ in claims],
        "read": options.read * len(written),
    }
    request = request.model_copy(update=fields)
    checker = request.checker  # made now, so that every part shares it

    could_fetch = settings.pages == "on" and options.read
    asking = start_asking([r for r, _ in references] * could_fetch, options.look_up, settings)
    if options.read:
        pipeline.retractions.keep_fresh(waits=True)
    with progress("Reading", len(written)) as advance:
        outcome = run_in_parts(pipeline, request, advance)
    outcome.claims = checker.findings()
    _decide(outcome, [sentence for sentence, _ in claims], pipeline)
    with progress("Checking references", 0):
        asking()
    apply_records([r for r, _ in references], outcome)
    sum_up(outcome)
    outcome.hints_by_topic["pages"] = []  # the audit's own totals count them
    if not written:
        outcome.hints_by_topic = {"sources": [explain_no_links(documents)]}
    return Audit(
        documents,
        outcome,
        _links(outcome.fetched, written, sentences),
        [CitedSentence(*claim, found) for claim, found in zip(claims, outcome.claims, strict=True)],
        [
            Unresolved(text, Place(d, d.place(n)))
            for d in documents
            for n, text in d.report.unresolved
        ],
        references,
        could_fetch,
    )


def _distinct_links(documents: list[Document]) -> dict[str, tuple[str, Place]]:
    written: dict[str, tuple[str, Place]] = {}
    for document in documents:
        cited = (
            Mention(u, document.place(s.line)) for s in document.report.sentences for u in s.urls
        )
        for url, line in chain(document.links, cited):
            written.setdefault(identity(url), (url, Place(document, line)))
        check_count(len(written), "distinct links")
    return written


def _claims(sentences: list[tuple[Sentence, Place]]) -> list[tuple[Sentence, Place]]:
    claims = [(sentence, place) for sentence, place in sentences if sentence.is_claim]
    check_count(len(claims), "sentences that cite something", MAX_CLAIMS)
    return claims


def _results(urls: list[str], saved: Sequence[SearchResult]) -> list[SearchResult]:
    """Only the address is judged: what an author calls a link is no evidence about it."""
    pages = {page_key(result.url): result.html for result in saved}
    return [replace(read_result(url), html=pages.get(page_key(url))) for url in urls]


def _links(
    items: list[Item],
    written: dict[str, tuple[str, Place]],
    sentences: list[tuple[Sentence, Place]],
) -> list[AuditedLink]:
    cited: dict[str, Place] = {}
    claimed: dict[str, Place] = {}
    for sentence, place in sentences:
        for key in map(identity, sentence.urls):
            cited.setdefault(key, place)
            if sentence.is_claim:
                claimed.setdefault(key, place)
    listed = {
        identity(url)
        for document in {id(p.document): p.document for p in cited.values()}.values()
        for entry in document.report.entries
        for url in entry.urls
    }
    return [
        AuditedLink(item, place, claimed.get(key), key in listed and key not in cited)
        for item, (key, (_, place)) in zip(items, written.items(), strict=True)
    ]


def _decide(outcome: Outcome, sentences: list[Sentence], pipeline: Pipeline) -> None:
    if llm := pipeline.judges.llm:
        key = pipeline.keys.read(Deadline.after(pipeline.deadline_seconds))[LLM_KEY]
        for first in range(0, len(outcome.claims), llm.concurrency):
            part = outcome.claims[first : first + llm.concurrency]
            answers = pipeline.judges.rule_on(part, key, Deadline.after(pipeline.deadline_seconds))
            outcome.unjudged_claims += len(answers.faults) + len(answers.withheld)
            count_calls(outcome.stats, answers)
    for sentence, claim in zip(sentences, outcome.claims, strict=True):
        if sentence.borrows and claim["finding"] == "not_found":
            claim["finding"], claim["reason"] = "not_checked", _BORROWED
