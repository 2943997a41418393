"""Turning a stranger's text into one plain line."""

import html
import re
import unicodedata

from sift.text.invisible import visible

# Only tags that HTML has, so that `vector<int>` in a snippet survives.
_BREAKS = re.compile(r"</?(?:br|div|h[1-6]|hr|li|ol|p|table|td|th|tr|ul)(?:[\s/][^<>]*)?>", re.I)
_TAGS = re.compile(
    r"</?(?:a|abbr|b|body|cite|code|em|font|html|i|iframe|img|mark|pre|s|script|small|span"
    r"|strong|style|sub|sup|svg|time|u|wbr)(?:[\s/][^<>]*)?>",
    re.I,
)
_ENTITY = re.compile(r"&#?\w{1,8};")
# Where to cut, best first: between lines, between sentences, between words.
_CUTS = tuple(map(re.compile, (r"\n", r"[.!?]\s|[。！？]", r"\s|[、，]")))
_NUMBERED_ENTITY = re.compile(r"&#0*(\d{1,8})\d*")


def one_line(text: str, limit: int) -> str:
    """The visible text on one line, cut to `limit` last so that padding cannot push words out."""
    line = " ".join(visible(text).split(maxsplit=limit))
    return line if len(line) <= limit else visible(line[: limit - 1]).rstrip() + "…"


def plain_line(text: str, limit: int) -> str:
    """One normalised line. It is not read as HTML, so `Option<U>` and `&amp;` stay as written."""
    # Normalising comes after the cut, because it is quadratic in a run of combining marks.
    return one_line(unicodedata.normalize("NFC", one_line(text, limit)), limit)


def plain_text(fragment: str, limit: int) -> str:
    """An HTML fragment as text. Tags go first, so that an escaped one stays as it was written."""
    return plain_line(unescape(_TAGS.sub("", _BREAKS.sub(" ", fragment))), limit)


def unescape(text: str) -> str:
    """Decodes HTML entities. `html.unescape` alone fails on a number with thousands of digits."""
    return html.unescape(_NUMBERED_ENTITY.sub(r"&#\1", text)) if "&" in text else text


def without_highlights(text: str) -> str:
    """A Brave excerpt without the <strong> tags around matching words, and with entities read."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), re.sub("</?strong>", "", text))


def cut_point(text: str, start: int, limit: int) -> int:
    """Where the piece that begins at `start` should end, to be at most `limit` long."""
    if len(text) - start <= limit:
        return len(text)
    for pattern in _CUTS:
        if ends := [m.end() for m in pattern.finditer(text, start + limit // 2, start + limit)]:
            return ends[-1]
    return start + limit


def quotes(sentence: str, text: str, length: int) -> bool:
    """Whether the sentence holds the whole text, or any run of it that is this long."""
    sentence, text = sentence.casefold(), text.casefold()
    runs = (sentence[start : start + length] for start in range(len(sentence) - length + 1))
    return bool(text) and (text in sentence or any(run in text for run in runs))
