"""More results than one request holds: judged in parts, and summed up as a whole."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from sift.models.items import Item
from sift.models.outcome import Outcome, gravest
from sift.models.results import Listing
from sift.operations.classify import MAX_CLASSIFIED, ClassifyRequest
from sift.pipeline.conclude import sum_up
from sift.pipeline.pipeline import Pipeline
from sift.pipeline.schedules import Start, Started, in_turn
from sift.pipeline.timetable import Call, RollingTimetable
from sift.transport.deadline import Deadline
from sift.types import Stats


def run_in_parts(
    pipeline: Pipeline, request: ClassifyRequest, advance: Callable[[int], None]
) -> Outcome:
    """`advance` is told how many more results are done."""
    # No more than the LLM is asked at once, so that none runs out of time in its queue.
    size = pipeline.judges.llm.concurrency if pipeline.judges.llm else MAX_CLASSIFIED
    parts: list[Outcome] = []

    def schedule(
        items: Sequence[Item], start: Start, deadline: Callable[[], Deadline]
    ) -> Iterator[Started]:
        for read in in_turn(items, start, deadline):
            yield read
            advance(1)

    for first in range(0, len(request.results) or 1, size):
        results = request.results[first : first + size]
        reading = {"read": max(0, request.read - first), "thorough": request.thorough and not first}
        part = request.model_copy(update={"results": results, **reading})
        timetable = RollingTimetable(Call(), pipeline.deadline_seconds)
        parts.append(pipeline.run_within(timetable, part, schedule))
        for item in parts[-1].fetched:
            item.rank += first
            _forget_page(item)
        advance(sum(not item.page for item in parts[-1].fetched))
    return _joined(request, parts)


def _forget_page(item: Item) -> None:
    """Thousands of whole pages would fill the memory. The text that was asked for stays."""
    if item.page and item.page.content:
        content = replace(item.page.content, text="")
        item.page = replace(item.page, content=content, seen=None)
        item.subject = replace(item.subject, content=content)


def _joined(request: ClassifyRequest, parts: list[Outcome]) -> Outcome:
    whole = Outcome(request, Listing(request.results), [i for p in parts for i in p.fetched])
    whole.safety_check = gravest(*(part.safety_check for part in parts))
    whole.retraction_check = gravest(*(part.retraction_check for part in parts))
    whole.efforts = parts[0].efforts
    stats: list[Any] = [part.stats for part in parts]
    whole.stats = cast(Stats, {name: sum(each[name] for each in stats) for name in stats[0]})
    sum_up(whole)
    return whole
