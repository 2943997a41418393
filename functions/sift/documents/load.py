"""A user's file as a report: its links, and its sentences if it is prose."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from sift.citations.files import FORMATS, first_mentions, format_of
from sift.citations.markup import in_markdown
from sift.citations.prose import Mention
from sift.citations.report import Report
from sift.documents.web_page import from_html
from sift.documents.writer import Converted
from sift.errors import InputError
from sift.inputs.files import UserFile

# Perplexity writes a file's name with its spaces, where a footnote is only an address.
_ADDRESS_WITH_SPACES = re.compile(
    r"^(\[\^\w+\]: )(https?://[^\s/]+/\S*/[\w-]+(?: [\w/.-]+){1,12}\.pdf)$", re.M
)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class Document(NamedTuple):
    name: str
    links: list[Mention]
    report: Report
    places: Sequence[int] = ()
    unit: str = "line"

    def place(self, line: int) -> int:
        """The line, paragraph or page of the file that a line of the report came from."""
        return self.places[line - 1] if self.places else line

    @property
    def short_name(self) -> str:
        """Without its folders, which a colleague need not see."""
        return PurePath(self.name).name


def load(file: UserFile, form: str | None = None) -> Document:
    suffix = PurePath(file.name).suffix.lower()
    if file.data.startswith(_OLD_OFFICE):
        raise InputError(
            f"{file.name} is encrypted, or in Word's old format. Save it as DOCX with no password."
        )
    if file.data.startswith(b"PK\x03\x04") or suffix == ".docx":
        from sift.documents.word import from_docx

        return _converted(file.name, from_docx(file.name, file.data), "paragraph")
    if file.data[:1024].lstrip().startswith(b"%PDF-") or suffix == ".pdf":
        from sift.documents.pdf import from_pdf

        return _converted(file.name, from_pdf(file.name, file.data), "page")
    text = _ADDRESS_WITH_SPACES.sub(lambda m: m[1] + m[2].replace(" ", "%20"), file.text())
    links = first_mentions(FORMATS[form := form or format_of(file.name, text)](text))
    if form in ("markdown", "text"):
        return Document(file.name, links, Report(text))
    prose = from_html(text) if form == "html" else Converted("", [])
    return Document(file.name, links, Report(prose.markdown), prose.places)


def _converted(name: str, converted: Converted, unit: str) -> Document:
    found = first_mentions(in_markdown(converted.markdown))
    links = [Mention(url, converted.places[line - 1]) for url, line in found]
    return Document(name, links, Report(converted.markdown), converted.places, unit)
