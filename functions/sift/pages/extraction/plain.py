"""Text that has no markup to parse: plain text, Markdown, JSON and CSV."""

import re

from sift.models.pages import Content, NotRead
from sift.models.results import MAX_TITLE_LENGTH
from sift.pages.extraction.limits import MAX_TEXT_LENGTH
from sift.text.instructions import smuggles_instructions
from sift.text.invisible import visible
from sift.text.plain import plain_line

_LINE_BREAKS = re.compile("\r\n?|[\x0b\x0c\x1c-\x1f\x85\u2028\u2029]")


def read_plain(text: str) -> Content:
    start = text[:2000]
    if len(re.findall("[\0-\x08]", start)) > len(start) / 50:  # a binary file, mislabelled
        raise NotRead("unsupported")
    hides, is_cut = smuggles_instructions(text), len(text) > MAX_TEXT_LENGTH
    if not (text := clean_text(text)):
        raise NotRead("unsupported")
    heading = re.match(r"# (.+)", text)
    title = plain_line(heading[1], MAX_TITLE_LENGTH) if heading else ""
    return Content(text, title, truncated=is_cut, hides_instructions=hides)


def clean_text(text: str) -> str:
    """Keeps lines and indentation, and nothing that a terminal would obey or a reader miss."""
    text = visible(_LINE_BREAKS.sub("\n", text))
    if len(text) > MAX_TEXT_LENGTH:
        text = visible(text[:MAX_TEXT_LENGTH])  # the cut may fall inside an emoji
    return text.rstrip().lstrip("\n")
