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
# The start of a reference that opens with its authors, in APA, MLA, Vancouver, IEEE or ACL style.
_AUTHORS = re.compile(
    rf"(?:{_NAME}(?: {_NAME})?(?:, {_INITIAL}\.|(?: {_INITIAL})[,.]| et al"
    rf"|,? (?:and|&) {_NAME}[ ,]+\(?\d| \(\d{{4}}\))"
    rf"|{_NAME}, {_NAME}(?: [A-Z]\w*\.?)?(?:, et al|,? and |\. [\"“])|(?:[A-Z]\. ?)+{_NAME}"
    r"|[A-ZÀ-Þ][\w.'’-]+(?:,? (?:and )?[A-ZÀ-Þ][\w.'’-]+){1,40}\. (?:19|20)\d\d[a-z]?\. )"
)
_VENUE = re.compile(
    r"""\b(?:Journal|Proceedings|Proc|Conference|Transactions|Annals|Symposium|Workshop|Bulletin
        |Quarterly|Press|[Vv]ol|pp|[Ee]dition|PubMed|ScienceDirect|[B-HJ-Z](?=\ ))\b
    | ^(?:In|Advances\ in|Annual\ Review|Archives|Communications|Frontiers|Nature|Trends\ in)\b
    | \ (?:Reviews?|Letters|Reports|Communications)\W*$ | ,\ \d | \b\d+[(:;]""",
    re.X,
)
# Whatever stands directly before a volume and a page is a journal.
_VOLUME = re.compile(r" \d+(?:\(\d+\))?[,:] ?e?\d+[-–\d]*\W*$")
_YEAR_AND_VOLUME = re.compile(r" \d{4}[ \w]{0,7};")
_DESCRIPTIONS = frozenset(
    terms(
        """article background colleagues controlled full link paper published publisher randomised
        randomized recent see source study text trial"""
    )
)
_GROUP = re.compile(r"Group|Consortium|Collaborat|Investigators|Team|Committee|Network|Study")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ø": "o", "ł": "l"})
_SAME_TITLE, _OTHER_TITLE = 0.8, 0.5


def compare(reference: str, work: Work) -> Agreement:
    text = " ".join(_NOT_ITS_WORDS.sub(" ", reference).split())
    title, own = _title_in(text, work), _words(work.title)
    people = [author for author in work.authors[:50] if author and not _GROUP.search(author)]
    has_authors, is_by_them = bool(_AUTHORS.match(text)), any(_names(text, a) for a in people)
    by_others = has_authors and bool(people) and not is_by_them
    years = {int(year) for year in _YEAR.findall(text)} - {*map(int, _YEAR.findall(work.title))}
    slack = 3 if "arxiv" in str(work.doi).lower() else 1  # a preprint is published later
    is_then = not (years and work.years) or any(
        abs(a - b) <= slack for a in years for b in work.years
    )
    likeness = _likeness(title, text, work) if own else 0
    has_another_subject = bool(title and _adds_a_subject(title, work))
    if likeness >= _SAME_TITLE and len(own) > 1 and not has_another_subject:
        return "authors" if by_others else "same" if is_then else "year"
    agrees = is_then and not by_others
    if not title or not own or _is_translated(title, work.title):
        return "same" if agrees and (own or not title) else "unclear"
    if likeness >= _OTHER_TITLE and agrees and not has_another_subject:
        return "same"
    # With no authors, year or quotation marks, a few words may be the writer's own label.
    is_formal = has_authors or years or _QUOTED.search(text)
    is_a_label = not is_formal and (is_by_them or len(_words(title) - _DESCRIPTIONS) < 4)
    return "unclear" if is_a_label else "title"


def _adds_a_subject(title: str, work: Work) -> bool:
    """Whether it has words that the record lacks. A record may omit a subtitle, though."""
    main = _words(re.split(r"[:,(\[]| [-–—] ", title)[0])
    foreign = main - _words(" ".join([work.title, work.venue, *work.authors[:50]]))
    return len(foreign) >= 2 and 3 * len(foreign) > len(main)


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
    """The first part that is neither names, nor a journal, nor a mere description."""
    if quoted := _QUOTED.search(text):
        return quoted[1]
    parts = [part.strip(" ,;:") for part in _PARTS.split(text) if re.search(r"[^\W\d]{2}", part)]
    for place, part in enumerate(parts):
        before, _, after = text.partition(part)
        words = _words(re.sub(r"\d+", " ", part)) - _DESCRIPTIONS
        may_be_names = not re.search(r"\(\d{4}[^()]*\)", before)
        if (may_be_names and _is_names(part, work)) or words <= _words(work.venue):
            continue
        if part[0].islower() and part.split()[0].islower():
            continue
        if _VOLUME.search(part) or _YEAR_AND_VOLUME.match(after):
            continue
        is_between = 0 < place < len(parts) - 1
        if len(words) >= _fewest_words(part, is_between, after.startswith(" (") and not place):
            return part
    return None


def _fewest_words(part: str, is_between: bool, may_be_a_body: bool) -> int:
    """How long it must be to count as a title. In capitals, it may name a journal or a body."""
    if any(word.islower() and _words(word) for word in re.findall(r"[^\W\d]{4,}", part)):
        return 2
    is_a_venue = bool(_VENUE.search(part))
    if is_between:  # between the authors and a venue there is only room for a title
        return 2 + is_a_venue
    if is_a_venue or may_be_a_body:
        return 9
    return 2 if re.search(r" (for|from|to|via|with) |[:?]", part) else 4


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
