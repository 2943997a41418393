"""Text that has no markup to parse: plain text, Markdown, JSON and CSV."""

import re

from sift.models.pages import Content, NotRead
from sift.models.results import MAX_TITLE_LENGTH
from sift.pages.extraction.limits import MAX_TEXT_LENGTH
from sift.parsing.text import INVISIBLE, plain_line

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*+[A-Za-z]")
_LINE_BREAKS = re.compile("\r\n?|[\x0b\x0c\x1c-\x1f\x85\u2028\u2029]")


def read_plain(text: str) -> Content:
    start = text[:2000]
    if len(re.findall("[\0-\x08]", start)) > len(start) / 50:  # a binary file, mislabelled
        raise NotRead("unsupported")
    if not (text := clean_text(text)):
        raise NotRead("unsupported")
    heading = re.match(r"# (.+)", text)
    return Content(text, plain_line(heading[1], MAX_TITLE_LENGTH) if heading else "")


def clean_text(text: str) -> str:
    """Keeps lines and indentation, and nothing that a terminal would obey or a reader miss."""
    text = _TERMINAL_CODES.sub("", text[:MAX_TEXT_LENGTH])
    return INVISIBLE.sub("", _LINE_BREAKS.sub("\n", text)).rstrip().lstrip("\n")
