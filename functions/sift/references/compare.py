"""Whether a reference, in any style, describes a work. A doubt counts in the author's favour."""

import re
import unicodedata
from typing import Literal

from sift.references.records import Work
from sift.text.languages import is_common_word, language_of
from sift.text.words import bare_words, terms

Agreement = Literal["same", "title", "authors", "year", "unclear"]  # or else, what differs

_NOT_ITS_WORDS = re.compile(
    r"https?://\S+|\b(doi|pmid|pmcid|arxiv( preprint)?)\b:? ?(\S*\d\S*)?|\b10\.\d{4,9}/\S+"
    r"|\b(accessed|retrieved|cited|viewed)\b[^.;]{0,30}\d{4}|\[(pdf|html|internet)\]"
    r"|\b(retrieved|available) (from|at)\b:?",
    re.I,
)
_YEAR = re.compile(r"(?<![\d:–-])\b(?:1[89]|20)\d\d(?=[a-z]?\b)(?![–-]\d)")
_QUOTED = re.compile(r"[\"“](.{8,}?)[\"”]")
_PARTS = re.compile(
    r"\(?\b(?:1[89]|20)\d\d[a-z]?(?:, [\w ]{3,12})?\)[.,:]?|(?<=[.?!]) | [-–|] |, accessed"
)
_INITIAL = r"(?:[A-ZÀ-Þ]\.?[ -]?){1,4}"
_NAME = r"(?:(?:van|von|de|der|den|di|da|del|la|le|al|el|ben|dos) )*[^\W\d][\w'’-]+"
# The start of a reference that opens with its authors, in APA, MLA, Vancouver or IEEE style.
_AUTHORS = re.compile(
    rf"(?:{_NAME}(?: {_NAME})?(?:, {_INITIAL}\.|(?: {_INITIAL})[,.]| et al"
    rf"|,? (?:and|&) {_NAME}[ ,]+\(?\d| \(\d{{4}}\))"
    rf"|{_NAME}, {_NAME}(?: [A-Z]\w*\.?)?(?:, et al|,? and |\. [\"“])|(?:[A-Z]\. ?)+{_NAME})"
)
_VENUE_WORDS = frozenset(
    terms(
        """journal proceedings conference transactions review reviews letters advances annals
        symposium workshop bulletin archives press university vol pp edition international
        communications reports quarterly pubmed sciencedirect"""
    )
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ø": "o", "ł": "l"})
_SAME_TITLE, _OTHER_TITLE = 0.8, 0.5


def compare(reference: str, work: Work) -> Agreement:
    text = " ".join(_NOT_ITS_WORDS.sub(" ", reference).split())
    title, own = _title_in(text, work), _words(work.title)
    has_authors = bool(_AUTHORS.match(text)) and any(work.authors)
    is_by_them = any(_names(text, author) for author in work.authors[:50])
    years = {int(year) for year in _YEAR.findall(text)} - {*map(int, _YEAR.findall(work.title))}
    slack = 3 if "arxiv" in str(work.doi).lower() else 1  # a preprint is published later
    is_then = not (years and work.years) or any(
        abs(a - b) <= slack for a in years for b in work.years
    )
    likeness = _likeness(title, text, work) if own else 0
    if likeness >= _SAME_TITLE and len(own) > 1:
        return "authors" if has_authors and not is_by_them else "same" if is_then else "year"
    if title and own and not _is_translated(title, work.title):
        if likeness >= _OTHER_TITLE and (is_by_them or not has_authors) and is_then:
            return "same"
        return "title"
    agrees = (is_by_them or not has_authors) and is_then
    return "same" if agrees and (own or not title) else "unclear"


def gives_title(reference: str, work: Work) -> bool:
    """Whether it holds the work's title, as a search's hit must before it is believed."""
    own = _words(work.title)
    return len(own) > 1 and len(own & _words(reference)) >= 0.9 * len(own)


def _words(text: str) -> set[str]:
    return {term for term in terms(text) if not is_common_word(term)}


def _likeness(title: str | None, text: str, work: Work) -> float:
    """The share of the record's title that was written. A subtitle, or an end, may be left off."""
    own, main = _words(work.title), _words(work.title.partition(":")[0])
    share = len(own & _words(text)) / len(own)
    if title and (given := _words(title)):
        is_cut = title.rstrip().endswith(("...", "…")) or given == main or len(given) > 3
        return max(share, len(given & own) / len(given) if is_cut else 0)
    return share


def _title_in(text: str, work: Work) -> str | None:
    """The first part that is neither names, nor a journal, nor numbers."""
    if quoted := _QUOTED.search(text):
        return quoted[1]
    parts = [part.strip(" ,;:") for part in _PARTS.split(text) if re.search(r"[^\W\d]{2}", part)]
    for place, part in enumerate(parts):
        words = _words(re.sub(r"\d+", " ", part))
        if _is_names(part, work) or not words or words <= _words(work.venue):
            continue
        is_prose = any(w.islower() and _words(w) for w in re.findall(r"[^\W\d]{4,}", part))
        has_a_venue = place and place + 1 < len(parts) and not re.search(r"\d[(,:;]|\d\d\d", part)
        looks_like_a_venue = words & _VENUE_WORDS or re.search(
            r", \d|\d[(:;]|^In\b|\b[A-Z]\b ", part
        )
        if (is_prose and len(words) > 1) or (
            has_a_venue and len(words) > 1 + bool(looks_like_a_venue)
        ):
            return part
        if len(words) > 3 and not looks_like_a_venue:
            return part
    return None


def _is_names(part: str, work: Work) -> bool:
    pieces = re.split(r"\s*(?:[,;&…]|\band\b|\bet al\b\.?|\bothers\b)\s*", part.rstrip("."))
    is_a_name = re.compile(rf"{_INITIAL}|(?:{_INITIAL})?{_NAME}(?: {_INITIAL})?")
    is_list = len(pieces) > 1
    return all(
        is_a_name.fullmatch(piece)
        or (is_list and len(piece.split()) < 4 and piece.istitle())
        or any(_names(piece, a) and len(piece.split()) < 5 for a in work.authors[:50])
        for piece in pieces
        if piece
    )


def _names(text: str, family: str) -> bool:
    """Müller may be written Muller or Mueller, and a double name by either half."""
    plain = unicodedata.normalize("NFC", family).translate(_UMLAUTS)
    written = {bare_words(word) for word in re.findall(r"[^\W\d]+", text)}
    halves = {
        bare_words(half)
        for half in re.findall(r"[^\W\d]{2,}", f"{family} {plain}")
        if not half.islower()
    }
    return not written.isdisjoint(halves | {bare_words(family)})


def _is_translated(title: str, recorded: str) -> bool:
    if title.isascii() != recorded.isascii() and not _words(title) & _words(recorded):
        return sum(not c.isascii() for c in title + recorded) > 10
    languages = {language_of(title), language_of(recorded)}
    return (
        len(languages) == 2
        and None not in languages
        and languages != {"en"}
        and not (title + recorded).isascii()
    )
