"""The finding on each scholarly reference."""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sift.errors import Fault
from sift.models.items import Item
from sift.references.compare import compare, gives_title
from sift.references.records import Work
from sift.references.registries import NoSuchDoi, Registries
from sift.types import ReferenceFinding
from sift.urls.address import Address, parse_url

_ARXIV = re.compile(r"arxiv\.org/(?:abs|pdf|html)/(\d{4}\.\d{4,5}|[a-z-]+/\d{7})")
_DOI = re.compile(r"^/(10\.\d+/.+?)/*$")
_DOI_AT_A_PUBLISHER = re.compile(r"/(10\.\d{4,9}/.+?)(?:/(?:full|abstract|e?pdf)|\.pdf)?/*$")
_PUBMED = re.compile(r"(pubmed|pmc)\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/(pubmed|pmc)/")
_DIFFERS = {
    "title": "Its identifier belongs to a work with another title.",
    "authors": "The work is by other authors.",
    "year": "The work is from another year.",
}
NOT_LOOKED_UP = "It has no identifier. Add --look-up to search for it."


@dataclass
class Reference:
    text: str
    urls: Sequence[str]
    is_citation: bool  # it names authors and a year, and is not only a link
    finding: ReferenceFinding = "not_checked"
    reason: str | None = "No registry was asked."
    work: Work | None = None
    failed: bool = False  # a registry did not answer

    @property
    def doi(self) -> str | None:
        """Its own, or else one that an address shows."""
        addresses = [address for url in self.urls if (address := parse_url(url))]
        addresses.sort(key=lambda address: address.site != "doi.org")
        return next(filter(None, map(_doi_in, addresses)), None)

    @property
    def names_its_doi(self) -> bool:
        """False if it is only read from a publisher's address, where it may have a tail."""
        return any(
            (a := parse_url(url)) and a.site in ("doi.org", "arxiv.org") for url in self.urls
        )

    @property
    def is_on_pubmed(self) -> bool:
        return any((a := parse_url(url)) and _PUBMED.match(a.canonical) for url in self.urls)

    def settle(self, work: Work) -> None:
        agreement = compare(self.text, work)
        self.work, self.reason = work, _DIFFERS.get(agreement)
        self.finding = "mismatch" if self.reason else "confirmed"
        if agreement == "unclear":
            self.finding, self.reason = (
                "not_checked",
                "It gives too little to compare with the record.",
            )


def _doi_in(address: Address) -> str | None:
    if found := _ARXIV.match(address.canonical):
        return f"10.48550/arxiv.{found[1]}"
    found = (_DOI if address.site == "doi.org" else _DOI_AT_A_PUBLISHER).search(address.path)
    return found[1] if found else None


def ask_registries(references: Sequence[Reference], registries: Registries, look_up: bool) -> None:
    by_doi = functools.cache(registries.by_doi)
    for reference in references:
        try:
            if doi := reference.doi:
                _by_doi(reference, by_doi, doi)
            elif look_up and reference.is_citation and not reference.is_on_pubmed:
                _by_search(reference, registries)
            else:
                reference.reason = (
                    "Its page gave no title." if reference.is_on_pubmed else NOT_LOOKED_UP
                )
        except Fault as fault:
            reference.reason, reference.failed = f"A registry did not answer ({fault}).", True


def _by_doi(reference: Reference, by_doi: Callable[[str], Work | None], doi: str) -> None:
    try:
        work = by_doi(doi.lower())
    except NoSuchDoi:
        reference.reason = "Its address holds no DOI that is registered."
        if reference.names_its_doi:
            reference.finding, reference.reason = "no_such_id", f"{doi} is not registered."
        return
    reference.reason = "Its DOI exists, but not at Crossref or DataCite."
    if work:
        reference.settle(work)


def _by_search(reference: Reference, registries: Registries) -> None:
    """Many works share a title, so a hit counts only if the rest agrees with it too."""
    hits = [work for work in registries.search(reference.text) if gives_title(reference.text, work)]
    if same := [work for work in hits if compare(reference.text, work) == "same"]:
        reference.settle(same[0])
    else:
        reference.finding, reference.reason = "no_record", "Crossref's search found no such work."


def compare_with_page(reference: Reference, item: Item) -> None:
    """Where no registry has spoken. Only a paper's own page can show that a reference is wrong."""
    content = item.page and item.page.content
    if (
        reference.work
        or reference.finding == "no_such_id"
        or not content
        or "page_not_confirmed" in item.cautions
    ):
        return
    title = content.evidence.citation_title or re.sub(r" - (PubMed|PMC)$", "", content.title)
    work = Work(title, doi=content.evidence.doi)
    is_a_paper = content.evidence.citation_title or reference.is_on_pubmed
    if title and (is_a_paper or gives_title(reference.text, work)):
        reference.settle(work)
        reference.failed = False
