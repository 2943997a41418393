"""URLs and DOIs in running text."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from linkify_it import LinkifyIt

from sift.urls.address import MAX_URL_LENGTH

_DOI = r"10\.\d{4,9}/"
MAY_CITE = re.compile(rf"//|\\/|&#|www\.|{_DOI}|\.[a-z]{{2,}}/|pmid|arxiv", re.I)
BARE_ID = re.compile(
    r"(?<![\w/.=])(?:PMID:? ?(?P<pmid>\d{4,9})\b"
    r"|arXiv[: ] ?(?P<arxiv>\d{4}\.\d{4,5}|[a-z-]{4,10}/\d{7})(?:v\d+)?\b)",
    re.I,
)
# An address with no scheme needs a path and a usual ending, to tell it from "mg.kg/day".
_NO_SCHEME = r"(?P<name>(?:[a-z0-9-]{1,63}\.){1,6})(?P<top>[a-z]{2,12})/(?=\w)"
_USUAL_ENDINGS = """com org net gov edu int mil io info dev ai co eu uk us ca au nz ie de at ch fr
    be nl es it pt br se no dk fi cz ru jp cn kr tw in za mx ly""".split()
_START = re.compile(
    rf"(?<![a-z0-9])https?://|(?<![a-z0-9@./-])(www\.|(dx\.)?doi\.org/)"
    rf"|(?<![a-z0-9./$€£=-])(?P<doi>(doi\.?)?{_DOI})|(?<![\w@./\\:=~%-]){_NO_SCHEME}",
    re.I,
)
# Chinese and Japanese put no space after their punctuation, nor English after a dash.
_WORD = re.compile(
    r'[^\s\x00-\x1f"`|\\“”„«»—…†‡¹²³⁰-⁹\u200b'
    r"、。，．；：！？（）［］｛｝＜＞｜〈-】〔-〛\ue000-\uf8ff]*"
)
_FOOTNOTE = r"\[(\^[\w-]{1,40}|\d[\d,–-]{0,20})\]"
_NEXT_LINK = re.compile(
    rf"'[,;]|[,;](?=https?://|doi:|{_DOI})|\]\(|{_FOOTNOTE}|(?<!/)\[[^][]*\]\W*$", re.I
)
_AFTER_A_QUERY = re.compile(rf"[,;]https?://.*|({_FOOTNOTE}){{1,20}}\W?$", re.I)
_EMPHASIS = re.compile(r"(?<!\w)_(?=\S)[^_\n]*$|_$")
_OLD_DOI = re.compile(rf"(https?://)?(dx\.)?doi\.org/(?={_DOI}[^<>]*<\d)", re.I)
_HOST = re.compile(r"https?://[^/]*", re.I)
_FILE_NAME = r"https?://[^\s()/]+/[^\s()]*(?: [^\s()/:]{1,60}){1,12}\.(?:pdf|docx?|xlsx?|pptx?)"
_SPACED = re.compile(rf"(?<=\]\(){_FILE_NAME}(?=\))|\A{_FILE_NAME}\Z", re.I)
_SENTENCE_GOES_ON = re.compile(r"(?<=[a-zA-Z0-9])[\u3041-\u30ff\u4e00-\u9fff\uac00-\ud7af]")
_WHOLE_DOI = re.compile(rf"(?:doi:\s*)?({_DOI}\S+)", re.I)
_WEB = re.compile(r"https?://.|//[^/]|www\.[^/]+\.", re.I)
_PUNCTUATED = re.compile(r"^(?!.*/wiki/).*\.$|[,;]$|[,;|]https?://", re.I)  # but /wiki/Apple_Inc.
_TITLED = re.compile(r"/wiki/|/item/")
_CLOSERS = {")": "(", "]": "[", "}": "{", ">": "<"}


class Mention(NamedTuple):
    url: str
    line: int


def as_link(destination: str) -> str | None:
    """The web address that a link names. A relative link, an anchor or `mailto:` names none."""
    destination = destination.strip()
    if doi := _WHOLE_DOI.fullmatch(destination):
        return "https://doi.org/" + quote(doi[1], safe="/():;%+", errors="replace")
    if not (_WEB.match(destination) or _is_a_site(re.match(_NO_SCHEME, destination, re.I))):
        return None
    is_whole = re.match("(?i)https?:", destination)
    return destination if is_whole else "https://" + destination.removeprefix("//")


def _is_a_site(match: re.Match[str] | None) -> bool:
    return bool(match and match["top"] in _USUAL_ENDINGS)  # in lower case, unlike ASP.NET


def is_punctuated(destination: str) -> bool:
    """Whether what should be one address is really the end of a sentence, or a list."""
    return bool(_PUNCTUATED.search(destination))


def with_spaces_encoded(text: str) -> str:
    """Encodes the spaces in a link such as `/Annual Report.pdf`, which would otherwise end it."""
    return _SPACED.sub(lambda link: link[0].replace(" ", "%20"), text)


def in_prose(text: str, line: int = 1) -> Iterator[Mention]:
    yield from _addresses(text, line)
    counted = 0
    for found in BARE_ID.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        pubmed = f"https://pubmed.ncbi.nlm.nih.gov/{found['pmid']}/"
        yield Mention(pubmed if found["pmid"] else f"https://arxiv.org/abs/{found['arxiv']}", line)


def _addresses(text: str, line: int) -> Iterator[Mention]:
    position = counted = word_end = 0
    while start := _START.search(text, position):
        if start["top"] and not _is_a_site(start):
            position = start.end()
            continue
        old_doi = _OLD_DOI.match(text, start.start(), start.start() + 100)
        begin, is_doi = old_doi.end() if old_doi else start.start(), old_doi or start["doi"]
        if begin >= word_end:  # looked for once, however many links the word holds
            word_end = _WORD.match(text, begin).end()  # type: ignore[union-attr]
        word = text[begin : min(word_end, begin + MAX_URL_LENGTH + 1)]
        written = _doi(word) if is_doi else _url(word)
        position = begin + len(written) if 0 < len(written) <= MAX_URL_LENGTH else word_end
        # An address can end in an underscore too, so only one that closes emphasis is dropped.
        if written.endswith("_") and _EMPHASIS.search(text, max(0, begin - 300), begin):
            written = written.rstrip("_")
        if url := as_link(written.lstrip("doiDOI.") if is_doi else _with_scheme(written)):
            line, counted = line + text.count("\n", counted, begin), begin
            yield Mention(url, line)


def in_text(text: str) -> Iterator[Mention]:
    """The links in plain text, after undoing the escapes of TeX and Markdown, such as `\\_`."""
    return in_prose(re.sub(r"\\([_%&#])", r"\1", with_spaces_encoded(text)))


@functools.cache
def _linkify() -> LinkifyIt:
    return LinkifyIt()


def _with_scheme(url: str) -> str:
    return url if not url or re.match("(?i)https?:", url) else f"https://{url}"


def _url(word: str) -> str:
    word = _cut(word)
    whole = _with_scheme(word)
    # Browsers take an underscore in a host's name and any apostrophe in a path. linkify does not.
    host = _HOST.match(whole)[0] if whole else ""  # type: ignore[index]
    path = re.sub(r"['’](?=[\w/%(+-])", "x", whole[len(host) :])
    found = _linkify().match_at_start(host.replace("_", "x") + path)
    return _trimmed(whole[len(whole) - len(word) : found.last_index]) if found else ""


def _doi(word: str) -> str:
    """The DOI, up to the first bracket that it did not open. Older DOIs hold `<` and `>`."""
    word, depth = _cut(word), dict.fromkeys(_CLOSERS.values(), 0)
    for mark in re.finditer(r"[][(){}<>]", word):
        depth[_CLOSERS.get(mark[0], mark[0])] += -1 if mark[0] in _CLOSERS else 1
        if min(depth.values()) < 0:
            return _trimmed(word[: mark.start()])
    return _trimmed(word)


def _cut(word: str) -> str:
    """The word up to the next link, footnote or CJK text. Queries and /wiki/ titles keep theirs."""
    place = word.partition("?")[0]
    end = _NEXT_LINK.search(place) or (
        not _TITLED.search(place) and _SENTENCE_GOES_ON.search(place)
    )
    return word[: end.start()] if end else _AFTER_A_QUERY.sub("", word)


def _trimmed(link: str) -> str:
    link = link.rstrip(".,;:!?*~'’([{<")
    return link if _TITLED.search(link) else re.sub(r"['’]s$", "", link)
