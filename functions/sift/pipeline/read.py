"""The read stage: pages are read side by side, and one that fails costs only its own result."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from sift.errors import Timeout
from sift.models.items import Item, ReadAttempt
from sift.models.pages import NotRead, Vet
from sift.models.requests import Request
from sift.models.results import SearchResult
from sift.pages.reader import PageReader
from sift.pipeline.identify import identify_page
from sift.pipeline.schedules import Schedule, Started, to_fetch
from sift.rules.passages import page_text
from sift.transport.deadline import Deadline, Task, Workers
from sift.urls.address import parse_url

log = logging.getLogger(__name__)


class Reading:
    def __init__(self, reader: PageReader) -> None:
        self._reader, self.can_fetch = reader, reader.can_fetch
        self._workers = Workers(640)  # ten pages for each request that `sift serve` admits

    def read(
        self,
        items: Sequence[Item],
        request: Request,
        vet: Vet,
        deadline: Callable[[], Deadline],
        schedule: Schedule,
    ) -> None:
        def start(item: Item, ends: Deadline) -> Started:
            download: Future[None] = Future()
            work = partial(self._read, request, vet, ends, item, lambda: download.set_result(None))
            return Started(item, Task(download, ends), self._workers.start(work, ends))

        for item, _, task in schedule(items, start, deadline):
            item.page = _await(task)
            identify_page(item, item.page)

    def _read(
        self,
        request: Request,
        vet: Vet,
        deadline: Deadline,
        item: Item,
        arrived: Callable[[], None],
    ) -> ReadAttempt:
        result = to_fetch(item)

        def vet_with_wrapper(url: str) -> None:
            for each in dict.fromkeys((item.result.url, url)):
                vet(each)

        try:
            if result.address is None or item.is_barred:
                raise NotRead("refused")
            if result.html:
                vet_with_wrapper(result.url)
                address = item.subject.address or result.address
                url, content = result.url, self._reader.parse(result.html, address, deadline)
            else:
                url, content = self._reader.fetch(result.url, vet_with_wrapper, deadline, arrived)
        except NotRead as failure:
            # A flag is looked up by its exact URL, so that one is never dropped as a respelling.
            flagged_hop = failure.status == "unsafe" and failure.url != result.url
            return ReadAttempt(
                failure.status, failure.url if flagged_hop else _if_elsewhere(failure.url, result)
            )
        text, next_offset = page_text(content.text, request.text)
        seen = request.examine(item, content)
        return ReadAttempt("read", _if_elsewhere(url, result), content, text, next_offset, seen)


def _await(task: Task[ReadAttempt]) -> ReadAttempt:
    try:
        return task.result()
    except Timeout:
        return ReadAttempt("timeout")
    except Exception as error:  # noqa: BLE001 - a stranger's page must not fail the request
        # Only the class is named, because the message may quote the page.
        log.error("A page could not be read: %s", type(error).__name__)
        return ReadAttempt("failed")


def _if_elsewhere(url: str | None, result: SearchResult) -> str | None:
    """The URL, unless it is only another spelling of the result's own."""
    address = parse_url(url or "")
    same = address and result.address and address.canonical == result.address.canonical
    return None if same else url
