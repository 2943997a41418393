"""From a URL, or from a caller's HTML, to a page's content.

The libraries that fetch and parse are imported on first use, so a search that reads nothing does
not pay for them.
"""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sift.models.pages import Content, NotRead, Vet
from sift.transport.deadline import Deadline
from sift.transport.forking import PerProcess
from sift.urls.address import Address, parse_url

if TYPE_CHECKING:
    from sift.pages.fetching.fetcher import Fetcher


class FetchOptions(NamedTuple):
    allow: Sequence[str]
    proxy: str | None
    obey_robots: bool


class PageReader:
    """With no options, fetching is off. Both methods raise `NotRead`."""

    def __init__(self, options: FetchOptions | None) -> None:
        self._fetcher = options and PerProcess(functools.partial(_fetcher, options))
        self.can_fetch = bool(options)

    def fetch(
        self, url: str, vet: Vet, deadline: Deadline, arrived: Callable[[], None] = lambda: None
    ) -> tuple[str, Content]:
        """The URL that the redirects ended at, and what is there."""
        if not self._fetcher:
            raise NotRead("refused")
        from sift.pages.extraction.extract import extract

        download = self._fetcher.get().fetch(url, vet, deadline)
        arrived()
        address = parse_url(download.url)
        assert address
        with download.body:
            try:
                return download.url, extract(download, address, deadline)
            except NotRead as failure:
                raise NotRead(failure.status, download.url) from failure

    def parse(self, html: str, address: Address, deadline: Deadline) -> Content:
        from sift.pages.extraction.extract import extract_html

        return extract_html(html, address, deadline)


def _fetcher(options: FetchOptions) -> "Fetcher":
    from sift.pages.fetching.fetcher import Fetcher

    return Fetcher(*options)
