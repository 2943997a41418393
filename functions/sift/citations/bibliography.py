"""Telling a report's list of sources from its text."""

import re
from collections.abc import Sequence

from sift.citations.paragraphs import Paragraph

NAMES_THE_LIST = re.compile(
    r"[\W\d]*((selected |key |list of )?(references?|sources?|citations)"
    r"( (list|cited|used|and .{1,20}))?|works cited|bibliography|(foot|end)notes|literature cited"
    r"|further reading|quellen|literatur(verzeichnis)?|r[eé]f[eé]renc(e|ia)s|fuentes|参考文献)\W*",
    re.I,
)
LABEL = re.compile(r"\\?\[\^?([\w.-]{1,40})\\?\](?:(:)\s*|\s+(?!\[))")
_STARTS_WITH_A_LINKED_NUMBER = re.compile(r"(\[\\?\[?\d{1,4}\\?\]?\]\(\S+\)\s*)+[^\[\s]")
_ONLY_A_LINK = re.compile(r"[<\[]?http\S+|\[\]\(\S+")
_LINK = re.compile(r"https?://|www\.|\b10\.\d{4,9}/|PMID|arXiv")
# "Ames, B.", "Ames BN," or "Ames, Bruce", and then a year somewhere.
CITATION = re.compile(
    r"""(?:(?:van|von|de|der|di|da)\ )*[A-ZÀ-Þ][\w'’-]+(?:\ [A-ZÀ-Þ][\w'’-]+)?
      (?: ,\ [A-Z]\. | ,\ [A-Z]\w+(?:\ [A-Z]\w*\.?)?(?:,\ et\ al|,\ and\ [A-Z]|\.\ ["“])
        | \ [A-Z]{1,3}(?:,\ (?:et\ al|\w+\ [A-Z]{1,3}\b)|\.\ [A-Z].*\d{4};)
        | \ et\ al\.?,?\ \(?\d{4}\)?[.,:])
      (?:.*\b(?:1[89]|20)\d\d|(?<=[\d)][.,:])|(?<=;))
    | (?:[A-Z]\.\ ?)+[A-ZÀ-Þ][\w'’-]+(?:,|\ and|\ et\ al).*["“].*(?:19|20)\d\d""",
    re.S | re.X,
)


def entries_among(paragraphs: Sequence[Paragraph]) -> list[bool]:
    """For each paragraph, whether it is an entry in a list of sources."""
    found: list[bool] = []
    in_list = False
    for paragraph in paragraphs:
        text = paragraph.text
        names_the_list = bool(NAMES_THE_LIST.fullmatch(text[:60]))
        if paragraph.kind == "heading" or names_the_list:
            in_list = names_the_list
        label = LABEL.match(text)
        is_labelled = label and (label[2] or label[1].isdigit())
        goes_on = found[-1:] == [True] and _ONLY_A_LINK.fullmatch(text)
        found.append(
            paragraph.kind not in ("heading", "code")
            and not names_the_list
            and bool(
                in_list
                or is_labelled
                or goes_on
                or _STARTS_WITH_A_LINKED_NUMBER.match(text)
                or CITATION.match(text[:1500])
            )
        )
    first = _closing_list(paragraphs)
    return found[:first] + [True] * (len(found) - first)


def _closing_list(paragraphs: Sequence[Paragraph]) -> int:
    """Where a last numbered list of links starts, if the text above cites by number."""
    first = len(paragraphs)
    while first and paragraphs[first - 1].number:
        first -= 1
    links = sum(bool(_LINK.search(paragraph.text)) for paragraph in paragraphs[first:])
    is_cited = any(re.search(r"\[\d|[a-z]\.\d", paragraph.text) for paragraph in paragraphs[:first])
    return first if is_cited and 2 * links > len(paragraphs) - first else len(paragraphs)
