r"""Putting a page's form values and links into its text, where they stand on the page.

A link is written as \x10, its label, \x11, its number and \x12.
"""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_UNSHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13
_MAX_ANNOTATIONS = 1000


def fill_in(page: Any, form: Any, glyphs: list[Any]) -> None:
    """Puts each field's value beside its label, or else after the page with its name."""
    for field, box in _annotations(page) if form and glyphs else ():
        if (value := _value(form.raw, field)) and not _put_beside(
            _line(glyphs, box), box, f" {value} "
        ):
            glyphs[
                -1
            ].text += f"\n{_string(pdfium.FPDFAnnot_GetFormFieldName, form.raw, field)}: {value}"


def mark_links(page: Any, glyphs: list[Any], urls: dict[str, int]) -> None:
    numbered = []
    for annotation, box in _annotations(page) if glyphs else ():
        if not (url := _url(page.pdf.raw, annotation)):
            continue
        end = f"\x11{urls.setdefault(url, len(urls))}\x12"
        label = [g for g in _line(glyphs, box) if box.left - 1 <= g.x < box.right - 1]
        if (
            number := "".join(glyph.text for glyph in label).strip("\x0e\x0f[]")
        ).isdigit() or not label:
            numbered.append((box, f"\x10{number}{end}"))
            for glyph in label:
                glyph.text = ""
        else:
            label[0].text = f"\x10{label[0].text}"
            label[-1].text += end
    # A citation's number is often drawn after the rest of the page, so it goes by its place.
    for box, text in numbered:
        if not _put_beside(_line(glyphs, box), box, text):
            glyphs[-1].text += f"\n{text}"


def _annotations(page: Any) -> Iterator[tuple[Any, Any]]:
    for number in range(min(pdfium.FPDFPage_GetAnnotCount(page.raw), _MAX_ANNOTATIONS)):
        annotation, box = pdfium.FPDFPage_GetAnnot(page.raw, number), pdfium.FS_RECTF()
        if pdfium.FPDFAnnot_GetRect(annotation, box):
            box.bottom, box.top = sorted((box.bottom, box.top))
            yield annotation, box
        pdfium.FPDFPage_CloseAnnot(annotation)


def _line(glyphs: list[Any], box: Any) -> list[Any]:
    low, high = box.bottom - 2, box.top - 2
    return [glyph for glyph in glyphs if low <= glyph.y <= high and glyph.text.strip()]


def _put_beside(line: list[Any], box: Any, text: str) -> bool:
    if before := [glyph for glyph in line if glyph.x < box.left]:
        max(before, key=lambda glyph: glyph.x).text += text
    elif line:
        line[0].text = text + line[0].text
    return bool(line)


def _url(document: Any, annotation: Any) -> str:
    action = (link := pdfium.FPDFAnnot_GetLink(annotation)) and pdfium.FPDFLink_GetAction(link)
    size = pdfium.FPDFAction_GetURIPath(document, action, None, 0) if action else 0
    buffer = ctypes.create_string_buffer(size)
    if size:
        pdfium.FPDFAction_GetURIPath(document, action, buffer, size)
    return buffer.value.decode(errors="replace")


def _value(form: Any, field: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, field)
    if kind < 0 or pdfium.FPDFAnnot_GetFlags(field) & _UNSHOWN:
        return ""
    if kind in _TICKED:
        return "☒" if pdfium.FPDFAnnot_IsChecked(form, field) else "☐"
    if pdfium.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD:
        return ""
    return _string(pdfium.FPDFAnnot_GetFormFieldValue, form, field)


def _string(getter: Any, form: Any, field: Any) -> str:
    size = getter(form, field, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(form, field, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "ignore").split())
