"""A report as its sentences, each tied to the sources that it cites."""

import bisect
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from sift.citations.bibliography import LABEL, NAMES_THE_LIST, entries_among
from sift.citations.marks import Mark, Marked, read_marks, tidy
from sift.citations.markup import in_markdown
from sift.citations.paragraphs import Kind, Paragraph, paragraphs_of
from sift.text.languages import language_of
from sift.text.sentences import split_line

_POINTS_ELSEWHERE = re.compile(
    r"""\W*(?:(?:for|to)\ [^,.]{1,60},?\ )?(?:please\ |also\ |you\ can\ )?
      (?: see|cf|refer\ to|check\ out|consult|learn\ more|find\ out\ more|more\ (?:at|on|here)
        | (?:read|visit|click|download)(?=\ (?:the|this|our|its?|an?|more|here|(?-i:[A-Z]\w*))\b)
      )\b(?!.*\bthat\b)
    | \D{0,80}\b(?:can\ be\ found|(?:is|are)\ (?:available|documented|described|listed))
      \ (?:at|here|in|on|from)\b\D{0,50}$
    | \D*\b(?:here|see|at)\W*$""",
    re.I | re.X,
)
_NAMES_ITS_SOURCE = re.compile(r"(?:[*_(]*sources?[*_]*:[*_ ]*|— ?)(?=\S)", re.I)
_ONLY_CITES = re.compile(r"\W*((sources?|references?) ?(:.*|\W*)|via\b.{0,80})?", re.I)
_ONLY_MARKERS = re.compile(r"(?:\[[\\[\]^\d, -]++(?:\(\S+\))?\s*+)++")
# Once ChatGPT has linked a number, it may use the number alone.
_NUMBERED_LINK = re.compile(r"\[\\\[(\d{1,4})\\\]\]\((https?://[^\s()\\]+)\)")
_LEAST_WORDS = 3
_END_OF_A_LINE = 40
_SENTENCE_IN_A_CELL = 6
_LEAST_GUESSES = 3  # with no list of sources, bare digits are markers only if they are a habit
_ANY_NUMBER = frozenset(map(str, range(1, 1000)))


@dataclass
class Sentence:
    text: str
    line: int
    marks: list[Mark] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    unresolved: list[str] = field(default_factory=list)
    is_claim: bool = False
    borrows: bool = False  # its sources are those at the end of its paragraph


class Entry(NamedTuple):
    """One source in the report's list."""

    text: str
    line: int
    label: str | None
    urls: list[str]


class Block(NamedTuple):
    kind: Kind
    sentences: list[Sentence]


class Report:
    def __init__(self, markdown: str) -> None:
        self._env: dict[str, Any] = {}
        self._language = language_of(markdown) or "en"
        paragraphs = list(_renumbered(paragraphs_of(markdown, self._env)))
        kinds = list(zip(paragraphs, entries_among(paragraphs), strict=True))
        self.entries = self._entries([paragraph for paragraph, is_entry in kinds if is_entry])
        self._by_label: dict[str, list[Entry]] = defaultdict(list)
        for entry in (entry for entry in self.entries if entry.label):
            self._by_label[str(entry.label)].append(entry)
        for label, url in _NUMBERED_LINK.findall(markdown):
            self._by_label.setdefault(label, [Entry("", 0, label, [url])])
        body = _with_stray_markers(paragraph for paragraph, is_entry in kinds if not is_entry)
        self._guesses = self._by_label.keys() | (
            _ANY_NUMBER if self._trails_digits(body) else set()
        )
        self.unresolved: list[tuple[int, str]] = []
        self.blocks = [
            Block(paragraph.kind, list(self._sentences(paragraph)))
            for paragraph in body
            if not NAMES_THE_LIST.fullmatch(paragraph.text[:60])
        ]

    @property
    def sentences(self) -> Iterator[Sentence]:
        return (sentence for block in self.blocks for sentence in block.sentences)

    def _entries(self, paragraphs: list[Paragraph]) -> list[Entry]:
        entries: list[Entry] = []
        for paragraph in paragraphs:
            label = LABEL.match(paragraph.text)
            markdown = paragraph.text[label.end() if label else 0 :]
            urls = list(dict.fromkeys(url for url, _ in in_markdown(markdown)))
            text = tidy(read_marks(markdown, self._env, ()).text)
            name = label[1] if label else paragraph.number
            is_the_rest = not name and (urls or len(text) < _END_OF_A_LINE)
            if is_the_rest and entries and entries[-1].label and not entries[-1].urls:
                above = entries.pop()
                entries.append(above._replace(text=f"{above.text} {text}".strip(), urls=urls))
            elif text or name or not (entries and entries[-1].urls):
                entries.append(Entry(text, paragraph.line, name, urls))
        return entries

    def _trails_digits(self, body: list[Paragraph]) -> bool:
        prose = (p.text for p in body if p.kind != "code")
        return (
            sum(len(re.findall(r"[a-z]{3}\.[1-9]\d?(?:\s|$|[A-Z])", text)) for text in prose)
            >= _LEAST_GUESSES
        )

    def _sentences(self, paragraph: Paragraph) -> Iterator[Sentence]:
        if paragraph.kind == "code":
            yield Sentence(paragraph.text, paragraph.line)
            return
        parts = self._cells(paragraph.text) if paragraph.kind == "row" else [paragraph.text]
        for part in parts:
            sentences = self._split(read_marks(part, self._env, self._guesses), paragraph.line)
            self._tie(sentences, paragraph.kind)
            yield from sentences

    def _cells(self, row: str) -> list[str]:
        """A row is one statement, unless the cells that cite are sentences in themselves."""
        cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", row) if cell.strip()]
        citing = [m for cell in cells if (m := read_marks(cell, self._env, self._guesses)).marks]
        are_sentences = citing and all(len(m.text.split()) >= _SENTENCE_IN_A_CELL for m in citing)
        return cells if are_sentences else ["; ".join(cell.rstrip(".") for cell in cells)]

    def _split(self, marked: Marked, line: int) -> list[Sentence]:
        # A marker may have been all that stood between two sentences.
        ends = {
            m.at for m in marked.marks if re.match(r"[.!?][A-Z]", marked.text[m.at - 1 : m.at + 1])
        }
        starts = sorted(
            {0, *ends, *(start for start, _ in split_line(marked.text, self._language))}
        )
        sentences, counted = [], 0
        for start, end in zip(starts, [*starts[1:], len(marked.text)], strict=True):
            line, counted = line + marked.text.count("\n", counted, start), start
            sentences.append(Sentence(tidy(marked.text[start:end]), line))
        # Only a sentence that says something can own a mark.
        owners = [n for n, s in enumerate(sentences) if not (n and _ONLY_CITES.fullmatch(s.text))]
        owned_from, length = [starts[n] for n in owners], len(marked.text.rstrip())
        for mark in marked.marks:
            owner = sentences[owners[max(0, bisect.bisect_left(owned_from, mark.at) - 1)]]
            owner.marks.append(mark._replace(at=length - mark.at))
        return [sentence for sentence in sentences if sentence.text or sentence.marks]

    def _tie(self, sentences: list[Sentence], kind: Kind) -> None:
        for sentence in sentences:
            has_a_source = False
            for mark in sentence.marks:
                entries = [e for label in mark.labels for e in self._next(label, sentence.line)]
                has_a_source |= bool(mark.url or entries)
                sentence.urls += [mark.url] if mark.url else [u for e in entries for u in e.urls]
                lost = [label for label in mark.labels if not self._listed(label)]
                if lost:
                    written = (
                        mark.written if len(lost) == len(mark.labels) else f"[{', '.join(lost)}]"
                    )
                    self.unresolved.append((sentence.line, written))
                    sentence.unresolved.append(written)
            sentence.urls = list(dict.fromkeys(sentence.urls))
            has_a_figure = kind == "row" and bool(re.search(r";.*\d|\d.*;", sentence.text[:400]))
            states = kind != "heading" and (has_a_figure or _states_something(sentence.text))
            sentence.is_claim = has_a_source and states
        _share_the_last_citation(sentences)

    def _next(self, label: str, line: int) -> list[Entry]:
        """Each section may have a list of its own, so the nearest below is meant."""
        listed = self._listed(label)
        place = bisect.bisect_left(listed, line, key=lambda entry: entry.line)
        return listed[min(place, len(listed) - 1) :][:1]

    def _listed(self, label: str) -> list[Entry]:
        """FutureHouse's 5.1 is the first excerpt from source 5."""
        return self._by_label.get(label) or self._by_label.get(label.partition(".")[0], [])


def _with_stray_markers(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    """Markers, or "Source:", on a line of their own belong to the paragraph above."""
    groups: list[list[Paragraph]] = []
    for paragraph in paragraphs:
        text = paragraph.text
        if (named := _NAMES_ITS_SOURCE.match(text)) and re.search(r"\[|http", text):
            text = f"Source: {text[named.end() :]}"
        is_stray = text is not paragraph.text or _ONLY_MARKERS.fullmatch(text)
        if not (is_stray and groups and groups[-1][0].kind in ("text", "item")):
            groups.append([paragraph])
            continue
        stop = "." * (bool(named) and groups[-1][-1].text[-1:].isalnum())
        groups[-1].append(paragraph._replace(text=f"{stop} {text}"))
    return [group[0]._replace(text="".join(each.text for each in group)) for group in groups]


def _renumbered(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """Markdown counts a list's items itself, so each may be written as 1."""
    for number, run in groupby(paragraphs, lambda paragraph: paragraph.number):
        for place, paragraph in enumerate(run):
            yield paragraph._replace(number=number and str(int(number) + place))


def _states_something(text: str) -> bool:
    is_long_enough = len(text.split()) >= _LEAST_WORDS or (not text.isascii() and len(text) > 8)
    return (
        is_long_enough
        and not _POINTS_ELSEWHERE.match(text[:400])
        and not _ONLY_CITES.fullmatch(text)
    )


def _share_the_last_citation(sentences: list[Sentence]) -> None:
    """A marker after the last stop covers what comes before. One inside it covers figures."""
    said = [sentence for sentence in sentences if not _ONLY_CITES.fullmatch(sentence.text)]
    if not (said and (last := said[-1]).is_claim and last.urls):
        return
    # By now a mark's place is counted back from the paragraph's end.
    to_the_end = min(mark.at for mark in last.marks)
    for sentence in reversed(said[:-1] if to_the_end <= 4 else []):
        if sentence.marks:
            return
        if _states_something(sentence.text) and (
            to_the_end <= 0 or re.search(r'[\d"“]', sentence.text)
        ):
            sentence.urls, sentence.is_claim, sentence.borrows = last.urls, True, True
