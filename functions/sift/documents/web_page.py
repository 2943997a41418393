"""A report in HTML."""

import re
from html.parser import HTMLParser

from sift.citations.prose import as_link
from sift.documents.writer import Converted, escaped, joined, link
from sift.text.raised import raised

_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = {*_HEADINGS, *"blockquote dd div dt figcaption li ol p section table tr ul".split()}
_UNREAD = {"nav", "pre", "script", "style", "title"}


def from_html(html: str) -> Converted:
    parser = _Parser()
    parser.feed(html.replace("<![", "<! ["))
    parser.close()
    parser.end_paragraph()
    return joined(parser.paragraphs)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[tuple[str, int]] = []
        self._prefix, self._text, self._line = "", "", 0
        self._opened: dict[str, tuple[int, str]] = {}  # where a link or raised text began
        self._numbers: list[int | None] = []  # of the next item in each open list
        self._unread: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCKS and not (self._prefix == "| " and tag != "tr"):
            self.end_paragraph()
        if tag in _UNREAD:
            self._unread = self._unread or tag
        elif tag in ("a", "sup", "code"):
            self._opened[tag] = len(self._text), dict(attrs).get("href") or ""
        elif tag in ("ol", "ul"):
            start = re.fullmatch(r"\d{1,4}", dict(attrs).get("start") or "")
            self._numbers.append(None if tag == "ul" else int(start[0]) if start else 1)
        elif tag == "li":
            number = self._numbers[-1] if self._numbers else None
            self._prefix = f"{number}. " if number else "- "
            self._numbers[-1:] = [number and number + 1]
        elif tag in ("tr", *_HEADINGS):
            self._prefix = "| " if tag == "tr" else "## "
        self._text += {"br": " ", "td": " | ", "th": " | "}.get(tag, "")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unread:
            self._unread = None
        elif tag in self._opened:
            start, href = self._opened.pop(tag)
            before, inside = self._text[:start], self._text[start:]
            if tag == "code":
                self._text = f"{before}`{inside}`" if inside else before
            elif tag == "sup" and "](" not in inside:
                self._text = before + raised(before, inside.strip())
            elif url := as_link(href) or (href.startswith("#") and href):
                self._text = before + link(inside, url)
        elif tag in _BLOCKS and not (self._prefix == "| " and tag not in ("tr", "table")):
            self.end_paragraph()
            if tag in ("ol", "ul"):
                del self._numbers[-1:]

    def handle_data(self, data: str) -> None:
        if not self._unread:
            if not self._line and data.strip():
                self._line = self.getpos()[0] + data[: -len(data.lstrip())].count("\n")
            self._text += escaped(data)

    def end_paragraph(self) -> None:
        if self._text.strip(" |\n"):
            self.paragraphs.append((self._prefix + self._text, self._line or self.getpos()[0]))
            self._prefix = ""
        self._text, self._line, self._opened = "", 0, {}
