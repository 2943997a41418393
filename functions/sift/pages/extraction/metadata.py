"""What a page says of itself: its title, description, author and date."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from sift.models.results import MAX_DESCRIPTION_LENGTH, MAX_TITLE_LENGTH
from sift.pages.declarations import Declarations, as_list
from sift.text.dates import iso_date
from sift.text.plain import plain_line, unescape
from sift.urls.address import Address

MAX_AUTHOR_LENGTH = 100

_AUTHOR_NAMES = "citation_author author article:author dc.creator parsely-author byl".split()
_DATE_NAMES = """article:published_time citation_publication_date citation_date datepublished
    og:published_time parsely-pub-date pubdate publishdate publish-date publish_date dc.date.issued
    dcterms.issued dc.date dcterms.created sailthru.date date""".split()
_MODIFIED_NAMES = """article:modified_time og:updated_time datemodified dcterms.modified
    dc.date.modified last-modified lastmod revised""".split()
_MODIFIED_MARKUP = "[itemprop=dateModified], time.updated, time.modified"
_UPDATED = re.compile(r"(?:updated|modified|revised|aktualisiert|mis à jour|actualizado)(.+)", re.I)
_BYLINES = (
    "[itemprop=author] [itemprop=name], a[rel=author], .author-name, [itemprop=author]",
    ".byline a, .author a, .byline, .author, .post-author, a[href*='/author/'], a.username,"
    " [class*=author-name], [class*=authorName], [class*=author_name]",
)
_DATE_MARKUP = (
    "[itemprop=datePublished], time.published, time[pubdate]",
    "time, .date, .post-date, .entry-date, .published, .byline, .post-meta, .entry-meta",
)
_NOT_THE_PAGE = {"Comment", "Review", "WebSite", "Organization", "ImageObject", "VideoObject"}
_THREAD_TYPES = {"DiscussionForumPosting", "QAPage"}
_THREAD_URL = re.compile(
    r"forum|communit(?:y\.|ies\.)|discuss|thread|viewtopic|/(?:t|topic|questions|comments|issues)/|/item$"
)
_BY = re.compile(r"^(?:(?:written |posted |reviewed )?by|von|par|por|author)\b:? ?", re.I)
_BY_NAME = re.compile(
    r"(?:^|\d |[|•·] ?|[Ww]ritten |[Pp]osted )(?:[Bb]y|Author):? ((?:[A-Z][\w.'’-]+ ?){2,3})"
)
_NOBODY = {"admin", "author", "learn more", "unknown"}
_AFTER_NAME = re.compile(r" [|•·–—-] | (?:on|updated|published|last updated)\b", re.I)
_NUMERIC_DATE = re.compile(r"(?<!\d)(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)")
_DOTTED_DATE = re.compile(r"\b(\d\d?)\.(\d\d?)\.(\d{4})\b")
_WRITTEN_DATE = re.compile(
    r"\b(?:([A-Z][a-z]{2})[a-z]{0,6}\.? (\d\d?)(?:st|nd|rd|th)?"
    r"|(\d\d?)(?:st|nd|rd|th)? ([A-Z][a-z]{2})[a-z]{0,6}),? (\d{4})\b"
)


@dataclass
class Metadata:
    tree: LexborHTMLParser
    declared: Declarations

    def is_thread(self, address: Address) -> bool:
        """Whether replies are the page's content, rather than comments on it."""
        types = {name for thing in self.declared.things for name in _texts(thing.get("@type"))}
        return bool(types & _THREAD_TYPES or _THREAD_URL.search(address.host + address.path))

    def is_for_subscribers(self) -> bool:
        return any(
            str(t.get("isAccessibleForFree")).lower() == "false" for t in self.declared.things
        )

    def title(self) -> str:
        return plain_line(self._title(), MAX_TITLE_LENGTH)

    def description(self) -> str:
        found = self.declared.values("description", "og:description", "twitter:description")
        return plain_line("".join(found[:1]), MAX_DESCRIPTION_LENGTH)

    def author(self, byline: list[str]) -> str | None:
        return next(filter(None, map(author_name, self._authors(byline))), None)

    def published(self, byline: list[str]) -> str | None:
        return next(filter(None, map(find_date, self._dates(byline))), None)

    def modified(self, byline: list[str]) -> str | None:
        declared = [
            text for thing in self._about_page() for text in _texts(thing.get("dateModified"))
        ]
        marked = (
            n.attrs.get("datetime") or n.attrs.get("content") or n.text()
            for n in self.tree.css(_MODIFIED_MARKUP)[:3]
        )
        written = (found[1] for line in byline if (found := _UPDATED.search(line)))
        dates = chain(declared, self.declared.values(*_MODIFIED_NAMES), marked, written)
        return next(filter(None, map(find_date, dates)), None)

    def as_written(self) -> list[str]:
        """The title and every meta tag, with their invisible characters."""
        return [self._title(), *self.declared.values(*self.declared.tags)]

    def _title(self) -> str:
        shared = "".join(self.declared.values("og:title")[:1])
        return self._text("title:not(svg *)") or shared or self._text("h1")

    def _authors(self, byline: list[str]) -> Iterator[str]:
        by_id = {t["@id"]: t for t in self.declared.things if isinstance(t.get("@id"), str)}
        for thing in self._about_page():
            names = []
            for author in as_list(thing.get("author"))[:5]:
                if isinstance(author, dict):
                    author = by_id.get(str(author.get("@id")), author).get("name")
                names += _texts(author)
            yield unescape(", ".join(dict.fromkeys(names)))
        yield from self.declared.values(*_AUTHOR_NAMES)
        yield from (found[1] for line in byline if (found := _BY_NAME.search(line)))
        for selector in _BYLINES:
            yield from (node.text(separator=" ") for node in self.tree.css(selector)[:3])

    def _dates(self, byline: list[str]) -> Iterator[str]:
        for thing in self._about_page():
            yield from _texts(thing.get("datePublished") or thing.get("dateCreated"))
        yield from self.declared.values(*_DATE_NAMES)
        for selector in _DATE_MARKUP:
            for node in self.tree.css(selector)[:3]:
                if node.attrs.get("itemprop") != "dateModified":
                    text = node.attrs.get("datetime") or node.attrs.get("content") or node.text()
                    yield _UPDATED.sub("", text[:300])
        yield from (_UPDATED.sub("", line) for line in byline)

    def _about_page(self) -> list[dict[str, Any]]:
        return [t for t in self.declared.things if _NOT_THE_PAGE.isdisjoint(_texts(t.get("@type")))]

    def _text(self, selector: str) -> str:
        node = self.tree.css_first(selector)
        return node.text().strip() if node else ""


def author_name(text: str) -> str | None:
    name = _AFTER_NAME.split(_BY.sub("", plain_line(text, 300)))[0].strip(" ,:")
    is_name = 1 < len(name) <= MAX_AUTHOR_LENGTH and "://" not in name and not find_date(name)
    return name if is_name and name.lower() not in _NOBODY else None


def find_date(text: str) -> str | None:
    text = plain_line(text, 200)
    if found := _NUMERIC_DATE.search(text):
        text = f"{found[1]}-{found[2]:0>2}-{found[3]:0>2}"
    elif found := _DOTTED_DATE.search(text):
        text = f"{found[3]}-{found[2]:0>2}-{found[1]:0>2}"
    elif found := _WRITTEN_DATE.search(text):
        text = f"{found[1] or found[4]} {found[2] or found[3]}, {found[5]}"
    date = iso_date(text)
    # Publishing software writes the start of an epoch when it has no date.
    return date if date and "1000" < date < "2100" and date != "1970-01-01" else None


def _texts(value: Any) -> list[str]:
    return [text for text in as_list(value) if isinstance(text, str)]
