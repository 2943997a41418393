"""The end of a thorough request: searching once more, and saying what was done."""

import logging
from collections.abc import Callable

from sift.errors import SiftError
from sift.models.evidence import counted
from sift.models.requests import FollowUp, SearchRequest
from sift.models.results import Listing, SearchResult
from sift.pipeline.conclude import recommend_actions
from sift.pipeline.stages import Stages
from sift.rules.thorough import falls_short, follow_up
from sift.transport.deadline import Deadline

_MOST_ADDED = 25  # as many as the LLM is usually asked at once
_LEAST_SECONDS = 0.3  # with less, a search would be paid for and then abandoned

log = logging.getLogger(__name__)

Ask = Callable[[FollowUp, Deadline], Listing]


def go_further(stages: Stages, ask: Ask) -> None:
    outcome, request = stages.outcome, stages.outcome.request
    if isinstance(request, SearchRequest):
        recommend_actions(outcome)
        if falls_short(outcome.fetched, request.max_results):
            again = follow_up(request, outcome.listing, outcome.fetched)
            done = _search_again(stages, again, ask) if again else "the engine has no more"
            outcome.efforts.append(f"Too few results were usable or dependable, and {done}.")
    outcome.efforts.insert(0, _on_reading(stages))


def _search_again(stages: Stages, again: FollowUp, ask: Ask) -> str:
    outcome, deadline = stages.outcome, stages.gathering()
    if deadline.remaining < _LEAST_SECONDS:
        return "no time was left to search again"
    try:
        listing = ask(again, deadline)
    except SiftError as error:
        log.warning("A second search failed: %s", error)
        return f"a second search failed ({error.code})"
    outcome.engine_calls += listing.calls
    seen, before = set(map(_page, outcome.listing.results)), len(outcome.fetched)
    new = {_page(r): r for r in (*outcome.listing.spare, *listing.results) if _page(r) not in seen}
    stages.assess(list(new.values())[:_MOST_ADDED])
    return f"a second search added {len(outcome.fetched) - before}"


def _page(result: SearchResult) -> str:
    return result.address.canonical if result.address else result.url


def _on_reading(stages: Stages) -> str:
    if not stages.services.reading.can_fetch:
        return "Thorough: reading is off, so no page in doubt was opened."
    if not stages.doubted:
        return "Thorough: no snippet left sift in doubt, so no further page was opened."
    read = sum(bool(item.page and item.page.content) for item in stages.doubted)
    return f"Thorough: sift read {read} of {counted(len(stages.doubted), 'page')} in doubt."
