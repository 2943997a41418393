"""From verdicts and flags to each result's weight and action, and to the outcome as a whole."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sift.judges.llm.answers import Answers
from sift.models.items import Item, ReadAttempt
from sift.models.outcome import Outcome
from sift.models.requests import TextWanted
from sift.rules.aggregate import aggregate
from sift.rules.cautions import cautions
from sift.rules.hints import hints_on
from sift.rules.passages import best_excerpts
from sift.rules.policy import recommend
from sift.rules.selection import select
from sift.rules.weight import authoritative_weight
from sift.types import Stats


def conclude(outcome: Outcome, rounds: Sequence[Answers[Any]]) -> None:
    """`rounds` are the LLM's: on the results, and on any claims."""
    request = outcome.request
    outcome.unjudged_claims = sum(len(each.faults) + len(each.withheld) for each in rounds[1:])
    for item in outcome.fetched:
        if item.flag and item.page:  # whatever else kept it from being read
            item.page = ReadAttempt("unsafe", item.page.final_url)
        item.text = _text(item, request.text)
        item.cautions = cautions(item)
        item.weight = authoritative_weight(item.verdict, item.subject.address, item.cautions)
        item.action = recommend(request.safety, item, outcome.safety_check)
        if item.action == "block" and not request.text.if_blocked:
            item.text = ""
    sum_up(outcome)
    outcome.stats = _stats(outcome.fetched, len(outcome.returned), rounds)


def sum_up(outcome: Outcome) -> None:
    outcome.returned, left_out = select(outcome.fetched, outcome.request.selection)
    outcome.aggregate = aggregate(outcome.fetched)
    outcome.hints_by_topic = hints_on(outcome, left_out)


def _text(item: Item, wanted: TextWanted) -> str:
    """From the page if it was read, and otherwise from the engine's excerpts."""
    if item.flag or item.is_barred or not wanted.limit:
        return ""
    if item.page and item.page.content:
        return item.page.text
    result = item.result
    new = [text for text in dict.fromkeys(result.excerpts) if text not in result.description]
    return best_excerpts(new, wanted.query or "", wanted.limit)


def _stats(items: list[Item], returned: int, rounds: Sequence[Answers[Any]]) -> Stats:
    by = Counter(item.decision.decided_by for item in items)
    return Stats(
        fetched=len(items),
        returned=returned,
        vectorized=len(items) - by["fallback"],
        cache_hits=by["preset"] + by["cache"],
        llm_calls=sum(answers.calls for answers in rounds),
        llm_ok=sum(len(answers.verdicts) for answers in rounds),
        llm_timeouts=sum(answers.timeouts for answers in rounds),
        llm_other_errors=sum(len(answers.faults) - answers.timeouts for answers in rounds),
        preset_hits=by["preset"],
        embedded_verdicts=by["embedded"],
        llm_input_tokens=sum(answers.input_tokens for answers in rounds),
        llm_output_tokens=sum(answers.output_tokens for answers in rounds),
        elapsed_ms=0,
    )
