"""The check stage: one request's safety look-ups, which run beside the later stages."""

import threading
from collections.abc import Callable, Iterable, Sequence

from sift.models.items import Item
from sift.models.keys import Keys
from sift.pipeline.timetable import SAFETY_SHARE, Timetable
from sift.safety.checker import SafetyChecker, SafetyReport
from sift.types import CheckStatus, SafetyFlag
from sift.urls.address import parse_url
from sift.urls.links import unwrap


class Check:
    def __init__(
        self, checker: SafetyChecker, items: Sequence[Item], keys: Keys, timetable: Timetable
    ) -> None:
        """Sends the results' URLs at once, with every URL that they wrap."""
        self._items = items
        self._urls = dict.fromkeys(url for item in items for url in _urls_of(item))
        self._checker, self._keys, self._timetable = checker, keys, timetable
        self._await_first = self._start(self._urls)
        self._lock = threading.Lock()
        self._first: SafetyReport | None = None
        self._redirects: dict[str, SafetyReport] = {}

    def is_unsafe(self, url: str) -> bool:
        """Waits for the answer, asking first if a redirect has led to a new URL. Any thread."""
        urls = unwrap(url).to_check
        if new := [url for url in urls if url not in self._urls]:
            self._redirects |= dict.fromkeys(new, self._start(new)())
        return any(map(self._flag, urls))

    def finish(self) -> CheckStatus:
        """Sets each item's flag, and says whether every URL was checked."""
        for item in self._items:
            final_url = item.page and item.page.final_url
            urls = [*_urls_of(item), *unwrap(final_url or "").to_check]
            item.flag = next(filter(None, map(self._flag, urls)), None)
            unusable = not parse_url(item.result.url) and self._first_report().check != "disabled"
            if not item.flag and (unusable or any(u in self._report(u).unchecked for u in urls)):
                item.missed_a_check = True
        redirects = list(self._redirects.values())
        failed = any(report.check == "failed" for report in redirects)
        return "failed" if failed else self._first_report().check

    def _start(self, urls: Iterable[str]) -> Callable[[], SafetyReport]:
        return self._checker.start(urls, self._keys, self._timetable.share(SAFETY_SHARE))

    def _flag(self, url: str) -> SafetyFlag | None:
        return self._report(url).flags.get(url)

    def _report(self, url: str) -> SafetyReport:
        return self._redirects.get(url) or self._first_report()

    def _first_report(self) -> SafetyReport:
        with self._lock:
            self._first = self._first or self._await_first()
            return self._first


def _urls_of(item: Item) -> list[str]:
    return [*item.link.to_check, item.subject.url]
