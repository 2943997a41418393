"""An audit in a few sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from sift.documents.load import Document
from sift.models.evidence import counted
from sift.operations.audit.findings import FAULTY_REFERENCES, Audit
from sift.references.check import NOT_LOOKED_UP, Reference
from sift.rules.cautions import CAUTIONS

NO_LINKS = "No links were found."
_CHATGPT = (
    "This is a ChatGPT answer that was copied as text, so its citations are markers with no"
    " addresses. Export it from ChatGPT as Word or PDF, which keeps the links, and audit that."
)
_NO_LIST = "The report has citation markers but no list of sources. Export it with its sources."
_CLAIMS = {
    "contradicted": "contradicted",
    "details_missing": "with a figure, date or quotation missing",
    "not_found": "not found in their source",
    "not_checked": "not checked",
    "passage_found": "with a passage",
    "supported": "supported",
}
_REFERENCES = {
    "no_such_id": "with an unregistered identifier",
    "mismatch": "not matching their record",
    "no_record": "with no record found",
    "not_checked": "not checked",
    "confirmed": "confirmed",
}
_PAGES = {
    "dead": "dead",
    "unreachable": "unreachable",
    "not confirmed": "not confirmed",
    "exists": "found",
}


def explain_no_links(documents: list[Document]) -> str:
    markers = [marker for document in documents for _, marker in document.report.unresolved]
    if any(re.match("(file)?cite|【", marker) for marker in markers):
        return _CHATGPT
    return _NO_LIST if markers else NO_LINKS


def headlines(audit: Audit) -> Iterator[str]:
    if not audit.links:
        yield from audit.outcome.hints
    if audit.claims:
        findings = Counter(claim.checked["finding"] for claim in audit.claims)
        yield f"{counted(len(audit.claims), 'claim')}: {_listed(findings, _CLAIMS)}."
    if audit.links:
        yield from _on_links(audit)
    if audit.references:
        yield _on_references([reference for reference, _ in audit.references])
    if audit.unresolved:
        yield f"{counted(len(audit.unresolved), 'citation marker')} with no source."


def _on_links(audit: Audit) -> Iterator[str]:
    actions = Counter(link.item.action for link in audit.links)
    yield (
        f"{counted(len(audit.links), 'link')}: {actions['block']:,} blocked,"
        f" {actions['tag']:,} tagged, {actions['keep']:,} kept."
    )
    pages = Counter(link.existence for link in audit.links)
    if pages[None] < len(audit.links):
        yield f"Pages: {'' if pages['dead'] else '0 dead, '}{_listed(pages, _PAGES)}."
    if pages[None]:
        which = "The pages" if pages[None] == len(audit.links) else f"{pages[None]:,} of the pages"
        yield f"{which} were not read, so some of them may not exist."
    if uncited := sum(link.never_cited for link in audit.links):
        yield f"Listed as a source but never cited: {uncited:,} of {len(audit.links):,} links."


def _on_references(references: list[Reference]) -> str:
    findings = Counter(reference.finding for reference in references)
    line = f"{counted(len(references), 'reference')}: {_listed(findings, _REFERENCES)}."
    if unsearched := sum(reference.reason == NOT_LOOKED_UP for reference in references):
        line += f" Add --look-up to search for the {unsearched:,} with no identifier."
    return line


def _listed(counts: Mapping[Any, int], names: Mapping[str, str]) -> str:
    return ", ".join(f"{counts[kind]:,} {name}" for kind, name in names.items() if counts[kind])


def describe_reference(reference: Reference) -> tuple[str, list[str]]:
    """What is wrong with it in a word or two, and then in sentences."""
    work, notes = reference.work, [reference.reason] if reference.reason else []
    if work and reference.finding == "mismatch":
        about = ", ".join([*work.authors[:3], *map(str, work.years[:1])])
        notes.append(f"The record says: {work.title}" + f" ({about})" * bool(about))
    if work and work.notice:
        notes.append(CAUTIONS[work.notice].note)
    is_faulty = reference.finding in FAULTY_REFERENCES or not (work and work.notice)
    name = reference.finding if is_faulty or not work else str(work.notice)
    return f"reference: {name.replace('_', ' ')}", notes
