"""A page's content, whatever its format. Both functions raise `NotRead`."""

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from sift.models.pages import Content
from sift.pages.download import Download
from sift.pages.evidence.gather import gather_evidence
from sift.parsing.urls import Address
from sift.transport.deadline import Deadline


def extract(download: Download, address: Address, deadline: Deadline) -> Content:
    _, html = html_to_unicode(download.content_type, download.body.read())
    return extract_html(html, address, deadline)


def extract_html(html: str, address: Address, deadline: Deadline) -> Content:
    tree = LexborHTMLParser(html)
    evidence, title = gather_evidence(tree, address), tree.css_first("title")
    tree.strip_tags(["script", "style", "nav", "footer", "aside", "svg"])
    text = " ".join(tree.body.text(separator=" ").split()) if tree.body else ""
    return Content(text, title.text() if title else "", evidence=evidence)
