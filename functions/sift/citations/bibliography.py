"""Telling a report's list of sources from its text."""

import re
from collections.abc import Sequence

from sift.citations.paragraphs import Paragraph

NAMES_THE_LIST = re.compile(
    r"[\W\d]*((selected |key |list of )?(references?|sources?|citations)"
    r"( (list|cited|used|and (notes|links|references|sources|citations|further reading)))?"
    r"|works cited|bibliography|(foot|end)notes|literature cited"
    r"|further reading|quellen|literatur(verzeichnis)?|r[eé]f[eé]renc(e|ia)s|fuentes|参考文献)\W*",
    re.I,
)
LABEL = re.compile(r"\\?\[\^?([\w.-]{1,40})\\?\](?:(:)\s*|\s+(?!\[))")
_STARTS_WITH_A_LINKED_NUMBER = re.compile(r"(\[\\?\[?\d{1,4}\\?\]?\]\(\S+\)\s*)+[^\[\s]")
_ONLY_A_LINK = re.compile(r"[<\[]?http\S+|\[\]\(\S+")
_LINK = re.compile(r"https?://|www\.|\b10\.\d{4,9}/|PMID|arXiv")
_CITES_IN_PROSE = re.compile(
    r"[\w.%] ?\[\^?\d{1,3}[],–-]|[a-z] \[[^]]{1,200}\]\([^\s)]{1,2000}\),? [a-z]+ [a-z\d]"
    r"|[A-Za-z] \[[a-z\d][^]]{0,200}\]\([^\s)]{1,2000}\) [a-z]"
)
_NO_HEADING = 7  # below every level
# "Ames, B.", "Ames BN," or "Ames, Bruce", and then a year somewhere.
CITATION = re.compile(
    r"""(?:(?:van|von|de|der|di|da)\ )*[A-ZÀ-Þ][\w'’-]+(?:\ [A-ZÀ-Þ][\w'’-]+)?
      (?: ,\ (?:[A-Z]\.[ -]?)++(?!(?!and\ |et\ )[a-z])
        | ,\ [A-Z]\w+(?:\ [A-Z]\w*\.?)?(?:,\ et\ al|,\ and(?:\ [A-Z][\w.'’-]+){2,3}\.|\.\ ["“])
        | (?:,?\ (?:and\ )?[A-Z][\w.'’-]+){0,40}\.\ (?=(?:19|20)\d\d[a-z]?\.\ [A-Z])
        | \ [A-Z]{1,3}(?:,\ (?:et\ al|\w+\ [A-Z]{1,3}\b)|\.\ [A-Z].*\d{4};)
        | \ et\ al\.?,?\ \(?\d{4}\)?[.,:](?!\ [a-z]))
      (?:.*\b(?:1[89]|20)\d\d|(?<=[\d)][.,:])|(?<=;))
    | (?:[A-Z]\.\ ?)+[A-ZÀ-Þ][\w'’-]+(?:,|\ and|\ et\ al).*["“].*(?:19|20)\d\d""",
    re.S | re.X,
)


def entries_among(paragraphs: Sequence[Paragraph]) -> list[bool]:
    """For each paragraph, whether it is an entry in a list of sources."""
    found: list[bool] = []
    list_level = None  # of the heading under which the list stands
    for paragraph in paragraphs:
        text = paragraph.text
        if names_the_list := bool(NAMES_THE_LIST.fullmatch(text[:60])):
            list_level = paragraph.level or _NO_HEADING
        elif list_level and _ends_the_list(paragraph, list_level):
            list_level = None
        goes_on = found[-1:] == [True] and _ONLY_A_LINK.fullmatch(text)
        is_text = paragraph.kind not in ("heading", "code") and not names_the_list
        found.append(is_text and bool(list_level or goes_on or _is_an_entry_anywhere(text)))
    for place in _closing_list(paragraphs):
        found[place] = True
    return found


def _ends_the_list(paragraph: Paragraph, list_level: int) -> bool:
    if paragraph.kind == "heading":
        return paragraph.level <= list_level
    if paragraph.kind != "text" or _is_an_entry_anywhere(paragraph.text):
        return False
    is_a_bold_heading = list_level == _NO_HEADING and re.fullmatch(r"\*\*[^*]+\*\*", paragraph.text)
    return bool(is_a_bold_heading or _CITES_IN_PROSE.search(paragraph.text))


def _is_an_entry_anywhere(text: str) -> bool:
    label = LABEL.match(text)
    is_labelled = label and (label[2] or label[1].isdigit())
    is_a_citation = CITATION.match(text[:1500]) and not _CITES_IN_PROSE.search(text)
    return bool(is_labelled or is_a_citation or _STARTS_WITH_A_LINKED_NUMBER.match(text))


def _closing_list(paragraphs: Sequence[Paragraph]) -> range:
    """A numbered list of links at the end, or before a sign-off, if the text cites by number."""
    last = range(max(0, len(paragraphs) - 3), len(paragraphs))
    first = end = max((n + 1 for n in last if paragraphs[n].number), default=0)
    while first and paragraphs[first - 1].number:
        first -= 1
    links = sum(bool(_LINK.search(paragraph.text)) for paragraph in paragraphs[first:end])
    is_cited = any(re.search(r"\[\d|[a-z]\.\d", paragraph.text) for paragraph in paragraphs[:first])
    return range(first, end if is_cited and 2 * links > end - first else first)
