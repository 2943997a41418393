"""A page's evidence, from the same parse as its text."""

from selectolax.lexbor import LexborHTMLParser

from sift.models.evidence import Evidence
from sift.parsing.urls import Address


def gather_evidence(tree: LexborHTMLParser, address: Address) -> Evidence:
    """Takes the whole page with its hidden parts removed, and leaves the tree unchanged."""
    doi = tree.css_first("meta[name=citation_doi]")
    return Evidence(doi=doi.attributes.get("content") if doi else None)
