"""An audit's scholarly references: finding them, and applying what their records say."""

from collections.abc import Callable, Iterator
from functools import partial

from sift.citations.bibliography import CITATION
from sift.citations.files import identity
from sift.documents.load import Document
from sift.models.claims import page_key
from sift.models.outcome import Outcome
from sift.operations.audit.findings import Place
from sift.pipeline.conclude import weigh
from sift.references.check import Reference, ask_registries, compare_with_page
from sift.references.registries import Registries
from sift.rules.cautions import CAUTIONS
from sift.settings import Settings
from sift.transport.deadline import Deadline, Workers


def references_in(document: Document) -> Iterator[tuple[Reference, Place]]:
    """The scholarly entries in its list of sources, and then the other papers that it links."""
    listed = set()
    for entry in document.report.entries:
        text = " ".join([entry.text, *entry.urls]).strip()
        reference = Reference(text, entry.urls, bool(CITATION.match(entry.text[:1500])))
        listed |= {identity(url) for url in entry.urls if _linked(url).doi in (None, reference.doi)}
        if reference.is_citation or reference.doi or reference.is_on_pubmed:
            yield reference, Place(document, document.place(entry.line))
    marks = (mark for sentence in document.report.sentences for mark in sentence.marks)
    titles = {m.url: m.written for m in marks if m.written.startswith(('"', "“"))}
    for url, line in document.links:
        reference = _linked(url, titles.get(url, ""))
        if identity(url) not in listed and (reference.doi or reference.is_on_pubmed):
            yield reference, Place(document, line)


def _linked(url: str, title: str = "") -> Reference:
    return Reference(f"{title} {url}".strip(), [url], is_citation=False)


def start_asking(
    references: list[Reference], look_up: bool, settings: Settings
) -> Callable[[], None]:
    """The registries are asked while the pages are read. Each of their calls has a deadline."""
    urls = settings.doi_url, settings.crossref_url, settings.datacite_url
    registries = Registries(*urls, settings.contact_email)
    work = partial(ask_registries, references, registries, look_up)
    return Workers(1).start(work, Deadline.after(0)).future.result


def apply_records(references: list[Reference], outcome: Outcome) -> None:
    items = {page_key(item.result.url): item for item in outcome.fetched}
    for reference in references:
        for item in filter(None, (items.get(page_key(url)) for url in reference.urls)):
            compare_with_page(reference, item)
            notice = reference.work and reference.work.notice
            if notice and notice not in item.cautions:
                item.cautions = [code for code in CAUTIONS if code in (notice, *item.cautions)]
                weigh(item, outcome)
