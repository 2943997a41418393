"""When each page's read starts, and so when its time starts to run."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from sift.models.items import Item, ReadAttempt
from sift.models.results import SearchResult
from sift.transport.deadline import Deadline, Task, first_to_end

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
    sites = [address.site if (address := to_fetch(item).address) else None for item in items]
    waiting = dict.fromkeys(range(len(items)))
    running: dict[int, Task[ReadAttempt]] = {}
    while waiting or running:
        busy = Counter(sites[n] for n in running)
        for n in list(waiting):
            if len(running) < PAGES_AT_ONCE and busy[sites[n]] < PAGES_PER_SITE:
                running[n] = start(items[n], deadline())
                busy[sites[n]] += 1
                del waiting[n]
        yield from ((items[n], running.pop(n)) for n in first_to_end(running))
