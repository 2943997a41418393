"""A report in DOCX: its hyperlinks, its link fields, and its footnotes and endnotes."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from sift.documents.writer import Converted, escaped, joined, link
from sift.errors import InputError
from sift.text.raised import raised

MAX_XML_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 150_000_000
_FIELD = re.compile(r'HYPERLINK\s+"?([^"\s]+)"?(?:.*\\l\s+"([^"]*)")?')
_UNSHOWN = {"del", "moveFrom", "pPr", "rPr", "Fallback", "txbxContent"}
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, OpcError, KeyError, ValueError, SyntaxError, EOFError)


def from_docx(name: str, data: bytes) -> Converted:
    """A paragraph's place is its number. A note has that of the paragraph that cites it."""
    try:
        _check_size(name, zipfile.ZipFile(io.BytesIO(data)))
        return joined(list(_Reader(docx.Document(io.BytesIO(data)).part).paragraphs()))
    except (*_DAMAGE, AttributeError, RuntimeError) as error:
        raise InputError(
            f"{name} is damaged, or is not a Word file. Save it again as DOCX."
        ) from error


def _check_size(name: str, archive: zipfile.ZipFile) -> None:
    sizes = {part.filename: part.file_size for part in archive.infolist()}
    xml = sum(size for part, size in sizes.items() if part.endswith((".xml", ".rels")))
    if xml > MAX_XML_BYTES or sum(sizes.values()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to over the limit of {MAX_XML_BYTES:,} bytes of text, or"
            f" {MAX_UNPACKED_BYTES:,} in all. Audit it in parts."
        )


class _Reader:
    def __init__(self, part: Any) -> None:
        self._part = part
        self._place = 0
        self._items: Counter[str] = Counter()  # so far, in each numbered list
        self._cited_at: dict[str, int] = {}

    def paragraphs(self) -> Iterator[tuple[str, int]]:
        row, first = None, 0
        cells: list[str] = []
        for node in self._part.element.body.iter(qn("w:p")):
            self._place += 1
            own_row = next(node.iterancestors(qn("w:tr")), None)
            if cells and own_row is not row:
                yield f"| {' | '.join(cells)}", first
                cells = []
            text, row = self._text(node, self._part), own_row
            if row is None:
                lines = (self._prefix(node) + text).split("\n") if text.strip() else []
                yield from ((line, self._place) for line in lines)
            else:
                first, cells = first if cells else self._place, [*cells, text]
        yield f"| {' | '.join(cells)}" if cells else "", first
        yield from self._notes()

    def _notes(self) -> Iterator[tuple[str, int]]:
        for relation in list(self._part.rels.values()):
            if (kind := relation.reltype.rpartition("/")[2]) in ("footnotes", "endnotes"):
                for note in parse_xml(relation.target_part.blob):
                    if (label := f"{kind[:-1]}-{note.get(qn('w:id'))}") in self._cited_at:
                        text = " ".join(self._text(p, relation.target_part) for p in note)
                        yield f"[^{label}]: {text}", self._cited_at[label]

    def _prefix(self, node: Any) -> str:
        style = str(node.style or "").lower()
        if style.startswith(("heading", "title")):
            return "## "
        lists = node.xpath("w:pPr/w:numPr/w:numId/@w:val") or [style] * ("listnumber" in style)
        self._items.update(lists)
        return f"{self._items[lists[0]]}. " if lists else ""

    def _text(self, paragraph: Any, part: Any) -> str:
        text = ""
        fields: list[list[Any]] = []  # where each open one began, and its instruction
        for kind, value in self._pieces(paragraph, part):
            if kind == "begin":
                fields.append([len(text), value])
            elif kind == "instruction" and fields:
                fields[-1][1] += value
            elif kind == "end" and fields:
                start, instruction = fields.pop()
                if target := _FIELD.search(instruction):
                    text = text[:start] + link(
                        text[start:], "#".join(filter(None, target.groups()))
                    )
            elif kind in ("text", "raised"):
                text += value if kind == "text" or fields else raised(text, value)
        return text

    def _pieces(self, parent: Any, part: Any) -> Iterator[tuple[str, str]]:
        """A hyperlink is given as the field that it stands for."""
        for node in parent:
            tag = str(node.tag).rpartition("}")[2]
            if tag == "t":
                is_raised = parent.find(
                    f"{qn('w:rPr')}/{qn('w:vertAlign')}[@{qn('w:val')}='superscript']"
                )
                yield "text" if is_raised is None else "raised", escaped(node.text or "")
            elif tag in _CHARACTERS:
                yield "text", _CHARACTERS[tag]
            elif tag == "instrText":
                yield "instruction", node.text or ""
            elif tag == "fldChar":
                yield node.get(qn("w:fldCharType")), ""
            elif tag in ("footnoteReference", "endnoteReference"):
                label = f"{tag.removesuffix('Reference')}-{node.get(qn('w:id'))}"
                self._cited_at.setdefault(label, self._place)
                yield "text", f"[^{label}]"
            elif tag in ("hyperlink", "fldSimple"):
                yield "begin", node.get(qn("w:instr")) or _as_field(node, part)
                yield from self._pieces(node, part)
                yield "end", ""
            elif tag not in _UNSHOWN:
                yield from self._pieces(node, part)


def _as_field(hyperlink: Any, part: Any) -> str:
    if not (relation := part.rels.get(hyperlink.get(qn("r:id")))):
        return ""
    url = relation.target_ref.replace(" ", "%20").replace('"', "%22")
    return f'HYPERLINK "{url}" \\l "{hyperlink.get(qn("w:anchor")) or ""}"'
