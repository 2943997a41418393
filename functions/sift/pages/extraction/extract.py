"""A page's content, whatever its format. Both functions raise `NotRead`."""

import os
import re

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from sift.models.pages import MAX_HTML_BYTES, MAX_PDF_BYTES, Content, Download, NotRead
from sift.pages.declarations import Declarations
from sift.pages.evidence.gather import gather_evidence
from sift.pages.extraction.formulas import write_formulas
from sift.pages.extraction.hidden import drop_hidden, holds_instructions
from sift.pages.extraction.icons import write_icons
from sift.pages.extraction.limits import MAX_TEXT_LENGTH, check_time, in_turn
from sift.pages.extraction.main_text import main_blocks
from sift.pages.extraction.markdown import read_outline
from sift.pages.extraction.metadata import Metadata
from sift.pages.extraction.outline import join_blocks
from sift.pages.extraction.parse_cost import check_parse_cost
from sift.pages.extraction.pdf.reader import read_pdf
from sift.pages.extraction.plain import clean_text, read_plain
from sift.pages.extraction.restyling import for_parsing, struck_nodes
from sift.pages.extraction.walls import refuse_stand_in
from sift.text.instructions import smuggles_instructions
from sift.transport.deadline import Deadline
from sift.urls.address import Address

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_PLAIN_TYPE = re.compile(r"text/(?:plain|(?:x-)?markdown|csv|tab-sep.*)|[\w/.-]+[/+]json")
_UNNAMED_TYPES = ("", "application/octet-stream", "binary/octet-stream", "application/download")
_WESTERN = "https://example.uk/"
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|body)", re.I)


def extract(download: Download, address: Address, deadline: Deadline) -> Content:
    size = download.body.seek(0, os.SEEK_END)
    kind = _format(download)
    if size > (MAX_PDF_BYTES if kind == "pdf" else MAX_HTML_BYTES):
        raise NotRead("too_large")
    if kind == "pdf":
        return read_pdf(download.body, deadline)
    # A large page is decoded only in its turn, so that it waits outside memory.
    if kind == "plain":
        return in_turn(lambda: read_plain(_decode(download)), size, 0, deadline)
    tags = _count_tags(download)
    return in_turn(lambda: _read_html(_decode(download), address, deadline), size, tags, deadline)


def extract_html(html: str, address: Address, deadline: Deadline) -> Content:
    if len(html) > MAX_HTML_BYTES:
        raise NotRead("too_large")
    return in_turn(
        lambda: _read_html(html, address, deadline), len(html), html.count("<"), deadline
    )


def _count_tags(download: Download) -> int:
    """Leaves the body at its start."""
    count = sum(piece.count(b"<") for piece in iter(lambda: download.body.read(2**16), b""))
    download.body.seek(0)
    return count


def _format(download: Download) -> str:
    """Leaves the body at its start."""
    download.body.seek(0)
    start = download.body.read(1024)
    download.body.seek(0)
    named = download.content_type[:200].partition(";")[0].strip().lower()
    if start.lstrip().startswith(b"%PDF-") or (named.endswith("pdf") and b"%PDF-" in start):
        return "pdf"
    if _PLAIN_TYPE.fullmatch(named):
        return "plain"
    if named in _HTML_TYPES:
        return "html"
    if (named in _UNNAMED_TYPES or named.endswith("pdf")) and _HTML_START.search(start):
        return "html"
    if not named:
        return "plain"
    raise NotRead("failed" if named.endswith("pdf") else "unsupported")


def _decode(download: Download) -> str:
    """With no charset, the default is that of the site's country, or else Windows-1252."""
    locale = download.url if re.match(r"\w+://[^/]*\.[a-z]{2}(/|$)", download.url) else _WESTERN
    try:
        return html_to_unicode(download.content_type, download.body.read(), url=locale)[1]
    except (LookupError, ValueError):  # a charset that names one of Python's other codecs
        raise NotRead("unsupported") from None


def _read_html(html: str, address: Address, deadline: Deadline) -> Content:
    check_time(deadline)
    html = for_parsing(html)
    check_parse_cost(html, deadline)
    tree = LexborHTMLParser(html)
    about = Metadata(tree, Declarations(tree))
    write_formulas(tree)
    write_icons(tree)
    tree.strip_tags(["svg"], recursive=False)  # every later search would pass over their shapes
    hidden = drop_hidden(tree, html, deadline)
    evidence = gather_evidence(tree, about.declared, address)
    if tree.body is None:  # a frameset
        raise NotRead("wall")
    outline = read_outline(tree.body, struck_nodes(tree, html), deadline)
    is_thread = about.is_thread(address)
    text = clean_text(whole := join_blocks(main_blocks(outline, is_thread)))
    refuse_stand_in(tree, title := about.title(), text, address, is_thread)
    byline = outline.near_headline()
    author, published = about.author(byline), about.published(byline)
    hides = holds_instructions(hidden + outline.unseen, text) or smuggles_instructions(
        "".join(outline.with_invisibles), *about.as_written()
    )
    return Content(
        text,
        title,
        about.description(),
        author,
        published,
        modified=about.modified(byline),
        truncated=outline.is_cut or len(whole) > MAX_TEXT_LENGTH,
        is_for_subscribers=about.is_for_subscribers(),
        canonical=about.declared.canonical,
        evidence=evidence,
        hides_instructions=hides,
    )
