"""When each page's read starts, and so when its time starts to run."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, wait

from sift.models.items import Item, ReadAttempt
from sift.models.results import SearchResult
from sift.transport.deadline import Deadline, Task

PAGES_AT_ONCE = 16
PAGES_PER_SITE = 2

Start = Callable[[Item, Deadline], Task[ReadAttempt]]
Started = tuple[Item, Task[ReadAttempt]]
Schedule = Callable[[Sequence[Item], Start, Callable[[], Deadline]], Iterable[Started]]


def to_fetch(item: Item) -> SearchResult:
    """An archive's copy is what was cited. Any other wrapper is only a detour."""
    return item.subject if item.target_url and not item.link.is_archive else item.result


def all_at_once(
    items: Sequence[Item], start: Start, deadline: Callable[[], Deadline]
) -> list[Started]:
    ends = deadline()
    return [(item, start(item, ends)) for item in items]


def in_turn(
    items: Sequence[Item], start: Start, deadline: Callable[[], Deadline]
) -> Iterator[Started]:
    """Gives each read once it has ended. Waiting for a turn costs a page none of its time."""
    waiting = {n: _site(item) for n, item in enumerate(items)}
    running: dict[int, tuple[str | None, Task[ReadAttempt]]] = {}
    while waiting or running:
        busy = Counter(site for site, _ in running.values())
        for n, site in list(waiting.items()):
            if len(running) < PAGES_AT_ONCE and busy[site] < PAGES_PER_SITE:
                running[n] = waiting.pop(n), start(items[n], deadline())
                busy[site] += 1
        tasks = [task for _, task in running.values()]
        seconds_left = min(task.deadline.remaining for task in tasks)
        wait([task.future for task in tasks], seconds_left, FIRST_COMPLETED)
        for n, (_, task) in list(running.items()):
            if task.future.done() or not task.deadline.remaining:
                del running[n]
                yield items[n], task


def _site(item: Item) -> str | None:
    address = to_fetch(item).address
    return address.site if address else None
