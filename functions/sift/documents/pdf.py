"""A report in PDF. Its links come from their annotations, since the printed text wraps."""

import io
import re

from sift.documents.writer import Converted, escaped, link
from sift.errors import InputError
from sift.models.pages import NotRead
from sift.pages.extraction.pdf.lines import as_paragraphs
from sift.pages.extraction.pdf.reader import read_pages
from sift.text.invisible import visible
from sift.transport.deadline import Deadline

_SECONDS = 120
_CAUSES = {
    "wall": "is encrypted. Save a copy without its password",
    "unsupported": "has no text, so it is probably a scan. Run it through OCR first",
}
_LINK = re.compile("\x10([^\x10\x11]*)\x11(\\d+)\x12")
_SAME_LINK_GOES_ON = re.compile("\x11(\\d+)\x12\\s*\x10(?=[^\x10\x11]*\x11\\1\x12)")
_STRAY = re.compile(r"^[\d •\r]*\n", re.M)  # page numbers, and bullets drawn after the text


def from_pdf(name: str, data: bytes) -> Converted:
    try:
        pdf = read_pages(io.BytesIO(data), Deadline.after(_SECONDS), links=True)
    except NotRead as error:
        raise InputError(
            f"{name} {_CAUSES.get(error.status, 'is damaged, and cannot be opened')}."
        ) from error
    if not pdf.is_whole:
        raise InputError(
            f"{name} has over a million characters, or is too slow to read. Audit it in parts."
        )
    markdown, places = "", []
    for number, page in enumerate(pdf.pages, start=1):
        text = _SAME_LINK_GOES_ON.sub(" ", _STRAY.sub("", page + "\n"))
        text = re.sub("\n+", "\n\n", escaped(as_paragraphs([text], pdf.maker)))
        if text := visible(_LINK.sub(lambda found: _link(found[1], pdf.urls[int(found[2])]), text)):
            between = "" if not markdown else "\n" if text[0].islower() else "\n\n"
            places += [number] * ((between + text).count("\n") + (not markdown))
            markdown += between + text
    return Converted(markdown, places)


def _link(label: str, url: str) -> str:
    is_an_address = label.startswith(("http", "www."))
    return link("" if is_an_address else " ".join(label.split()), url)
