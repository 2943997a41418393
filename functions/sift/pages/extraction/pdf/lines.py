"""From a PDF's lines to paragraphs of whole words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sift.text.raised import raised

_SENTENCE_END = re.compile(r"[.!?:。！？][\"”’)]?(\[[\d,– -]+\])?$")
_ITEM = re.compile(r"[•●○▪◦–-] |\[?\d{1,3}[.)\]] ")
_STRAY = re.compile(r"[\d •]+")  # a page number, or marks that were drawn after the text
_RAISED = re.compile("\x0e([^\x0e\x0f]*)\x0f")
# pdfium writes one of these for a hyphen that ends a line, and joins the two lines.
_BROKEN_WORD = re.compile(r"(?<!\w)(\w*)[\x02\ufffe](\w*)")
_NEVER_HYPHENATE = re.compile(r"Word|Skia|Chrom|Google Docs|PowerPoint|wkhtmltopdf")
# A hyphen here is more often the word's own, or makes another word of it.
_COMPOUND = re.compile(
    r"(\w|self|well|non|ex|half|cross|long|short|high|low|full|one|two|three|e)-\w+"
    r"|re-(sign|cover|creat|form|sent|sort|leas|count|press|e)\w*|co-o\w+"
    r"|\w+-(based|free|like|term|related|old|up|off|wide|specific|scale|known|made)"
)


def as_paragraphs(pages: Sequence[str], maker: str) -> str:
    """`maker` names the program that wrote the file."""
    text = "\f".join(page.replace("\f", "\n") for page in pages)
    text = _RAISED.sub(
        lambda m: raised(text[max(0, m.start() - 30) : m.start()], m[1].strip()), text
    )
    words = set(re.findall(r"\w+(?:-\w+)?", text.lower()))

    def mended(broken: re.Match[str]) -> str:
        joined, hyphenated = broken[1] + broken[2], f"{broken[1]}-{broken[2]}"
        if hyphenated.lower() in words:
            return hyphenated
        if joined.lower() in words and not joined.isdigit():
            return joined
        is_odd = not (joined.isalpha() and (broken[2].islower() or joined.isupper()))
        is_own = is_odd or _COMPOUND.fullmatch(hyphenated.lower()) or _NEVER_HYPHENATE.search(maker)
        return hyphenated if is_own else joined

    text = _BROKEN_WORD.sub(mended, text) if re.search("[\x02\ufffe]", text) else text
    whole = ""
    for page in filter(None, map(_page, text.split("\f"))):
        goes_on = page[0].islower() and whole and not _SENTENCE_END.search(whole[-20:])
        whole += (" " if goes_on else "\n\n") + page
    return whole.lstrip()


def _page(page: str) -> str:
    """A line that runs to the margin goes on. A short one ends a paragraph, a heading or a row."""
    lines = [line for line in (" ".join(line.split()) for line in page.splitlines()) if line]
    width = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    parts = []
    for line, following in pairwise([*lines, ""]):
        is_full = len(line) >= max(30, 0.75 * width)
        is_apart = _ITEM.match(following) or any(map(_STRAY.fullmatch, (line, following)))
        if _SENTENCE_END.search(line[-20:]) and len(line) < 0.9 * width:
            parts += [line, "\n\n"]
        elif is_apart or not (is_full or following[:1].islower()):
            parts += [line, "\n"]
        else:
            parts += [line, " "]
    return "".join(parts).strip()
