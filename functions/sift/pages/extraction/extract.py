"""A page's content, whatever its format. Both functions raise `NotRead`."""

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from sift.models.pages import Content, NotRead
from sift.pages.download import Download
from sift.pages.evidence.gather import gather_evidence
from sift.pages.extraction.hidden import drop_hidden
from sift.pages.extraction.limits import MAX_TEXT_LENGTH
from sift.pages.extraction.main_text import main_blocks
from sift.pages.extraction.markdown import read_outline
from sift.pages.extraction.metadata import Metadata
from sift.pages.extraction.outline import join_blocks
from sift.parsing.text import INVISIBLE
from sift.parsing.urls import Address
from sift.transport.deadline import Deadline


def extract(download: Download, address: Address, deadline: Deadline) -> Content:
    _, html = html_to_unicode(download.content_type, download.body.read())
    return extract_html(html, address, deadline)


def extract_html(html: str, address: Address, deadline: Deadline) -> Content:
    tree = LexborHTMLParser(html)
    if tree.body is None:
        raise NotRead("wall")
    about = Metadata(tree)
    hidden_text = drop_hidden(tree, html, deadline)
    evidence = gather_evidence(tree, address)
    title, author, published = about.title(), about.author(), about.published()
    blocks = main_blocks(
        read_outline(tree.body, deadline), "DiscussionForumPosting" in about.types()
    )
    text = INVISIBLE.sub("", join_blocks(blocks)[:MAX_TEXT_LENGTH])
    return Content(text, title, about.description(), author, published, evidence, hidden_text)
