"""One result's fields, under the many names that providers and libraries give them."""

import re
from collections.abc import Mapping
from typing import Any

URL_NAMES = ("url", "link", "href", "uri")
# These also hold file names and publishers' names, so they count only when they hold a web URL.
_OTHER_URLS = (
    *("sourceurl", "source_url", "pageurl", "page_url", "weburl", "web_url", "html_url"),
    *("article_url", "articleurl", "hostpageurl", "firsturl", "fullurl", "permalink", "source"),
    *("website", "landing_page_url", "doi"),
)
_TITLES = ("title", "name", "headline")
_DESCRIPTIONS = (
    *("description", "snippet", "content", "summary", "highlights", "text", "body", "snippets"),
    *("excerpt", "excerpts", "abstract", "cited_text", "page_content", "pagecontent", "markdown"),
    "raw_content",
)
_DATES = (
    *("published", "page_age", "publisheddate", "published_date", "date", "datepublished"),
    *("publish_date", "published_at", "publishedat", "publishedtime"),
)
_WEB_URL = re.compile(r"\s*https?://\S+\s*", re.I)


class Record:
    """A bare URL is a record too. A document's URL and title may be in its `metadata`."""

    def __init__(self, item: Any) -> None:
        self.fields = _by_name(item) if isinstance(item, Mapping) else {"url": item}
        about = self.fields.get("metadata") or self.fields.get("meta")
        if isinstance(about, Mapping) and not self._first_text(URL_NAMES):
            own = {name: value for name, value in self.fields.items() if value is not None}
            self.fields = _by_name(about) | own

    @property
    def url(self) -> str:
        others = map(self.fields.get, _OTHER_URLS)
        return self._first_text(URL_NAMES) or next(filter(is_web_url, others), None) or ""

    @property
    def title(self) -> str:
        return self._first_text(_TITLES)

    @property
    def description(self) -> str:
        return self._first_text(_DESCRIPTIONS)

    @property
    def date(self) -> str:
        return self._first_text(_DATES)

    def _first_text(self, names: tuple[str, ...]) -> str:
        for name in names:
            value = self.fields.get(name)
            if isinstance(value, list):
                parts = (part.get("text") if isinstance(part, Mapping) else part for part in value)
                value = " ".join(part for part in parts if isinstance(part, str))
            if isinstance(value, str) and value:
                return value
        return ""


def is_web_url(value: Any) -> bool:
    return isinstance(value, str) and bool(_WEB_URL.fullmatch(value))


def _by_name(item: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(name).strip().lower(): value for name, value in item.items()}
