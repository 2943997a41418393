"""Finding the notices on a request's papers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sift.errors import ConfigError, Fault
from sift.models.items import Item, Notice
from sift.retractions import titles
from sift.retractions.identifiers import identifiers
from sift.retractions.upkeep import Upkeep
from sift.stores.blob import Blob
from sift.stores.refreshing import Refreshing
from sift.transport.deadline import Deadline
from sift.types import CheckStatus

if TYPE_CHECKING:
    from sift.retractions.index import Index

REMOTE_CACHE_SECONDS = 300
_LOCAL_WAIT_SECONDS = 30
_RENEW_DAYS = 1


class _Loaded(NamedTuple):
    version: str | None
    contents: "Index | None"


class IndexSource:
    """`remote_seconds` is the longest wait for an index in a bucket. It is None for a local file,
    which is looked at every time and waited for, even by a request that is short of time."""

    def __init__(self, blob: Blob, remote_seconds: float | None = None) -> None:
        self._blob = blob
        self._remote_seconds = remote_seconds
        fresh_seconds = REMOTE_CACHE_SECONDS if remote_seconds else 0
        self._stored = Refreshing("The retraction index", self._load, fresh_seconds)

    def current(self, deadline: Deadline) -> "Index | None":
        """None if none has been built. Raises `Fault` only when there is no older copy to use."""
        remote = self._remote_seconds
        ends = deadline.within(remote) if remote else Deadline.after(_LOCAL_WAIT_SECONDS)
        return self._stored.start(ends)().contents

    def _load(self, known: _Loaded | None) -> _Loaded:
        try:
            if (version := self._blob.version()) is None:
                return _Loaded(None, None)
        except ConfigError as error:
            raise Fault(str(error)) from error
        if known and known.version == version:
            return known
        from sift.retractions.index import Index

        return _Loaded(version, Index.unpack(self._blob.read()))


class RetractionChecker:
    def __init__(self, source: IndexSource, upkeep: Upkeep | None = None) -> None:
        self._source = source
        self._upkeep = upkeep

    def keep_fresh(self, *, waits: bool) -> None:
        """From now on, a paper that meets a missing or old index has a new one built."""
        if self._upkeep:
            self._upkeep.switch_on(waits=waits)

    def check(self, items: Sequence[Item], deadline: Deadline) -> CheckStatus | None:
        """Sets the notice of each judged item. None means that no item is scholarly."""
        known_as = ((item, _identifiers(item)) for item in items)
        papers = [(item, names) for item, names in known_as if names or _is_scholarly(item)]
        if not papers:
            return None
        index, status = self._index(deadline)
        upkeep = self._upkeep
        if upkeep and upkeep.is_on and (not index or index.age_in_days >= _RENEW_DAYS):
            upkeep.renew()
            if upkeep.waits:
                index, status = self._index(deadline, if_missing="failed")
        for item, names in papers:
            listed = [index.notice(name) for name in names] if index else []
            item.notice = _gravest([*listed, *_in_titles(item)])
            item.missed_a_check = status == "failed" and bool(names) and not item.notice
        return status

    def _index(
        self, deadline: Deadline, if_missing: CheckStatus = "disabled"
    ) -> tuple["Index | None", CheckStatus]:
        try:
            index = self._source.current(deadline)
        except Fault:
            return None, "failed"
        return index, "ok" if index else if_missing


def _identifiers(item: Item) -> list[str]:
    """A doi.org link names its paper even when the page that it leads to does not."""
    given = [] if item.subject is item.result else identifiers(item.result)
    return identifiers(item.subject) + given


def _is_scholarly(item: Item) -> bool:
    return item.verdict.tier == "peer_reviewed" or any(
        map(titles.names_a_retracted_paper, _titles(item))
    )


def _titles(item: Item) -> set[str]:
    content = item.subject.content
    cited_as = content.evidence.citation_title if content else None
    return {item.result.title, item.subject.title, cited_as or ""}


def _in_titles(item: Item) -> list[Notice | None]:
    return [] if titles.is_news(item.subject.address) else [*map(titles.notice_in, _titles(item))]


def _gravest(notices: list[Notice | None]) -> Notice | None:
    if "retracted" in notices:
        return "retracted"
    return "concern" if "concern" in notices else None
