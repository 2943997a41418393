"""When each page's read starts, and so when its time starts to run."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from sift.models.items import Item, ReadAttempt
from sift.models.results import SearchResult
from sift.transport.deadline import Deadline, Task, await_any

PAGES_AT_ONCE = 16
PAGES_PER_SITE = 2


class Started(NamedTuple):
    item: Item
    download: Task[None]  # it ends first, and the page is then still to be parsed
    read: Task[ReadAttempt]


Start = Callable[[Item, Deadline], Started]
Schedule = Callable[[Sequence[Item], Start, Callable[[], Deadline]], Iterable[Started]]


def to_fetch(item: Item) -> SearchResult:
    """An archive's copy is what was cited. Any other wrapper is only a detour."""
    return item.subject if item.target_url and not item.link.is_archive else item.result


def all_at_once(
    items: Sequence[Item], start: Start, deadline: Callable[[], Deadline]
) -> list[Started]:
    ends = deadline()
    return [start(item, ends) for item in items]


def in_turn(
    items: Sequence[Item], start: Start, deadline: Callable[[], Deadline]
) -> Iterator[Started]:
    """Gives each read once it has ended. Waiting for a turn costs a page none of its time."""
    sites = [address.site if (address := to_fetch(item).address) else None for item in items]
    waiting = dict.fromkeys(range(len(items)))
    running: dict[int, Started] = {}
    while waiting or running:
        fetching = {n: each.download for n, each in running.items() if not each.download.has_ended}
        busy = Counter(sites[n] for n in fetching)
        for n in list(waiting):
            has_room = len(fetching) < PAGES_AT_ONCE and len(running) < 2 * PAGES_AT_ONCE
            if has_room and busy[sites[n]] < PAGES_PER_SITE:
                running[n] = start(items[n], deadline())
                fetching[n] = running[n].download
                busy[sites[n]] += 1
                del waiting[n]
        await_any([*fetching.values(), *(each.read for each in running.values())])
        yield from [running.pop(n) for n in list(running) if running[n].read.has_ended]
