"""A paragraph's words, apart from the links and markers by which it cites."""

import re
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from sift.citations.markup import in_markdown, inline_spans
from sift.citations.prose import BARE_ID, as_link
from sift.text.plain import one_line, unescape
from sift.text.raised import raised

_NUMBER = r"[1-9]\d{0,3}(?:\.\d{1,2})?"
_MARKER = re.compile(
    rf"(?P<chatgpt>\ue200?(?:file)?cite\ue202?(?:turn\d+[a-z]+\d+\ue202?)+[^\s\ue201]*\ue201?|【\d+[^】\n]{{0,80}}】)"
    r"|\\?\[\^(?P<note>[\w-]{1,40})\\?\]"
    rf"|\\?\[(?i:cite: ?|(?:source|ref\.?)s? )?"
    rf"(?P<numbers>{_NUMBER}(?:(?:\s?[,;–-]\s?|\][–-]\[){_NUMBER}){{0,40}})"
    r"(?:, ?pp?\. ?[\d–-]+)?\\?\]"
    r"|\\?\[(?P<key>[A-Za-z][\w.+-]{1,38})\\?\]"
    rf"|<sup>\[?(?P<raised>{_NUMBER}(?:\s?[,–-]\s?{_NUMBER}){{0,40}})\]?</sup>"
    r"|(?:(?<=[^\W\d]{3})|(?<=[ )]))\^(?P<power>[1-9]\d{0,2})\b"
    # Gemini: "truths.3", and "in 2024.3" where the sentence ends there. Not "Fig.3" or "1.5".
    r"|(?:(?<=[^\W\d][^\W\d][.,;:])(?<![Ff]ig\.)(?<!No\.)(?<![Vv]ol\.)(?<!pp\.)(?<![Ee]q\.)"
    r"|(?<=[)\"”*%`]\.)|(?<=\.[\"”)])|(?<=\.\*\*)|(?<=\b[12]\d{3}\.)(?=\d+(?:\s+[A-Z]|\s*$)))"
    r"(?P<trailing>[1-9]\d{0,2}(?:,[1-9]\d?){0,9})(?=\s|$|[A-Z][a-z]|\|)"
    r"|(?:(?<=[.,;:])|(?<=[^\W\d]{4})|(?<=\b[12]\d{3}))(?P<small>[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2})"
    rf"|(?P<address><?(?:https?://|www\.|(?i:doi):? ?10\.)[^\s<>|]+>?|(?i:{BARE_ID.pattern}))"
    r"|\$[^$\s][^$\n]{0,200}(?<=[\]}])\$|<img\b[^<>]{0,2000}>"  # these two hold no marker
)
_AS_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
# A link's label that is no part of the sentence.
_ONLY_A_LABEL = re.compile(
    r"(?i)\W*|\^?[\[(]?\^?\d{1,3}(?:[,–-] ?\d\d?)*[])]?|\[\d{4}\]"
    r"|\W*(source|link|ref|citation)\W*\d*\W*|https?:\S+|[\w.-]+\.[a-z]{2,}\S*"
)
_BEFORE_A_FIGURE = re.compile(r"\b(about|are|at|by|from|is|of|only|than|to|was|were) $")
_MORE_LINKS_AND_A_BRACKET = re.compile(r"(?:[;,] ?\[[^]]{0,200}\]\([^\s]{0,2000}?\)){0,9}\)")
# An interval or an index is written as a marker is.
_BEFORE_MATHEMATICS = re.compile(r"(\b(range|interval|shape|array|vector) |(?<![\w'’.])[a-z])$")
_MARKUP = re.compile(
    r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|(?<!\w)_(?=\w)|(?<=\w)_(?!\w)|</?[a-z][^<>]{0,200}>|\\(?=[!-/:-@\[-`{-~])"
)
# Markdown would read these as one link, labelled by the first.
_TWO_MARKERS = re.compile(r"\[\^[\w-]+\](\[\^[\w-]+\])?|\[\d+\]\[\d+\]")
_HIDDEN = re.compile(r"<span style=.display: ?none.>[^<]*</span>")
_MAX_RANGE = 50


class Mark(NamedTuple):
    """A link has a URL. A marker has the labels of entries in the list of sources."""

    at: int  # in the paragraph's plain text
    written: str
    url: str | None = None
    labels: tuple[str, ...] = ()
    is_guess: bool = False  # bare digits, which may be something else


class Marked(NamedTuple):
    text: str  # it keeps every line break, so that a place in it gives a line
    marks: list[Mark]


def read_marks(markdown: str, env: dict[str, Any], guesses: Container[str]) -> Marked:
    """Bare digits count as a marker only if they are among the `guesses`."""
    markdown = _HIDDEN.sub("", markdown)
    text, marks, position = "", [], 0
    for start, end, words, mark in _cuts(markdown, env):
        if start < position or (mark and mark.is_guess and mark.labels[0] not in guesses):
            continue
        text += _plain(markdown[position:start])
        if mark and not words:
            text = text.rstrip(" ")
        text += words + "\n" * (markdown.count("\n", start, end) - words.count("\n"))
        marks += [mark._replace(at=len(text))] if mark else []
        position = end
    return Marked(text + _plain(markdown[position:]), marks)


def tidy(text: str) -> str:
    """One line, without the brackets and commas that stood around its markers."""
    text = re.sub(
        r"\s?\((?:(?:see|sources?|via|and):?|[\s,;])*\)|\[[\s,;]*\]",
        "",
        one_line(text, len(text)),
        flags=re.I,
    )
    return re.sub(r"\s*[,;][\s,;]*(?=[.!?]|$)", "", re.sub(r" (?=[.,;](?!\w))", "", text)).strip()


def _plain(markdown: str) -> str:
    return unescape(_MARKUP.sub("", markdown))


def _cuts(markdown: str, env: dict[str, Any]) -> Iterator[tuple[int, int, str, Mark | None]]:
    """Each stretch to cut out, with the words that stay in its place, and its mark."""
    position = 0
    for start, end, token in inline_spans(markdown, env) if re.search("[`<[]", markdown) else ():
        if _TWO_MARKERS.fullmatch(written := markdown[start:end]):
            continue
        yield from _markers(markdown, position, start)
        position = end
        if token.type != "link_open":
            yield start, end, token.content if token.type == "code_inline" else "", None
            continue
        label = _plain(re.sub(r"^\[|\](\(.*\)|\[[^]]*\])?$", "", written, flags=re.S))
        if url := as_link(str(token.attrs["href"])):
            stays = _is_in_the_sentence(
                label, markdown[max(0, start - 20) : start], markdown[end : end + 3000]
            )
            yield start, end, label if stays else "", Mark(0, label, url)
        elif number := re.fullmatch(r"\W*(\d{1,4})\W*", label):  # it leads to the list of sources
            yield start, end, "", Mark(0, f"[{number[1]}]", labels=(number[1],))
        else:
            yield start, end, label, None
    yield from _markers(markdown, position, len(markdown))


def _is_in_the_sentence(label: str, before: str, after: str) -> bool:
    """Whether a link's label is some of the sentence's words, and not only a pointer."""
    if re.fullmatch(r"\d{1,3}", label) and re.search(r"\w $", before):
        return bool(_BEFORE_A_FIGURE.search(before) or re.match(r"%| (?!and |but )[a-z]", after))
    is_in_brackets = re.search(r"(\(|\)[;,] ?)$", before) and _MORE_LINKS_AND_A_BRACKET.match(after)
    is_between_sentences = re.search(r"[.!?)]\s+$", before) and re.match(r"\s+[A-Z\[]|\s*$", after)
    return not (
        is_in_brackets or is_between_sentences or _ONLY_A_LABEL.fullmatch(label.strip("<>"))
    )


def _markers(markdown: str, start: int, end: int) -> Iterator[tuple[int, int, str, Mark | None]]:
    for found in _MARKER.finditer(markdown, start, end):
        written = re.sub(r"[\\\ue200-\ue202]", "", found[0])
        if found["address"]:
            for url, _ in in_markdown(found[0]):
                after = len(found[0]) - len(found[0].rstrip(".,;:!?)]")) - url.endswith(")")
                yield found.start(), found.end() - max(0, after), "", Mark(0, url, url)
        elif found["chatgpt"] or found["note"]:
            yield *found.span(), "", Mark(0, written, labels=(found["note"] or written,))
        elif listed := found["numbers"] or found["raised"]:
            yield from _numbered(found, listed.replace("]", "").replace("[", ""))
        elif digits := found["trailing"] or found["power"] or found["small"] or found["key"]:
            labels = tuple(digits.translate(_AS_DIGITS).split(","))
            yield *found.span(), "", Mark(0, ",".join(labels), labels=labels, is_guess=True)


def _numbered(found: re.Match[str], listed: str) -> Iterator[tuple[int, int, str, Mark | None]]:
    before = found.string[max(0, found.start() - 30) : found.start()]
    after = found.string[found.end() : found.end() + 20]
    if found["raised"] and before[-1:].isdigit() and (power := raised(before, listed))[0] == "^":
        yield *found.span(), power, None
    elif not (re.fullmatch(r"(1[5-9]|20)\d\d", listed) or _BEFORE_MATHEMATICS.search(before)):
        is_the_subject = re.search(r"[.!?] $", before) and re.match(r" [a-z]", after)
        words = f"Source {listed}" if is_the_subject else ""
        yield *found.span(), words, Mark(0, f"[{listed}]", labels=_numbers(listed))


def _numbers(listed: str) -> tuple[str, ...]:
    labels: list[str] = []
    for part in re.split(r"\s?[,;]\s?", listed):
        ends = re.split(r"\s?[–-]\s?", part)
        if (
            len(ends) == 2
            and all(map(str.isdigit, ends))
            and 0 < int(ends[1]) - int(ends[0]) < _MAX_RANGE
        ):
            ends = [str(number) for number in range(int(ends[0]), int(ends[1]) + 1)]
        labels += ends
    return tuple(labels)
