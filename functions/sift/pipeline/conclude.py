"""From verdicts and flags to each result's weight and action, and to the outcome as a whole."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, cast

from sift.judges.llm.answers import Answers
from sift.models.items import Item, ReadAttempt
from sift.models.outcome import Outcome
from sift.models.requests import TextWanted
from sift.rules.aggregate import aggregate
from sift.rules.cautions import cautions
from sift.rules.copies import mark_copies
from sift.rules.hints import hints_on
from sift.rules.passages import best_excerpts
from sift.rules.policy import recommend
from sift.rules.selection import select
from sift.rules.weight import authoritative_weight
from sift.types import Stats


def conclude(outcome: Outcome, rounds: Sequence[Answers[Any]]) -> None:
    """`rounds` are the LLM's: on the results, and on any claims."""
    recommend_actions(outcome)
    sum_up(outcome)
    outcome.stats = _stats(outcome.fetched, len(outcome.returned), rounds)


def recommend_actions(outcome: Outcome) -> None:
    request = outcome.request
    for item in outcome.fetched:
        if item.flag and item.page:  # whatever else kept it from being read
            item.page = ReadAttempt("unsafe", item.page.final_url)
        item.text = _text(item, request.text)
        item.cautions = cautions(item)
        weigh(item, outcome)
        if item.action == "block" and not request.text.if_blocked:
            item.text = ""


def weigh(item: Item, outcome: Outcome) -> None:
    item.weight = authoritative_weight(item.verdict, item.subject.address, item.cautions)
    item.action = recommend(outcome.request.safety, item, outcome.safety_check)


def sum_up(outcome: Outcome) -> None:
    outcome.returned, left_out = select(outcome.fetched, outcome.request.selection)
    mark_copies(outcome.fetched, outcome.returned, outcome.request.query or "")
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
    stats = cast(Stats, dict.fromkeys(Stats.__annotations__, 0))
    stats["fetched"], stats["returned"] = len(items), returned
    stats["vectorized"], stats["cache_hits"] = (
        len(items) - by["fallback"],
        by["preset"] + by["cache"],
    )
    stats["preset_hits"], stats["embedded_verdicts"] = by["preset"], by["embedded"]
    for answers in rounds:
        count_calls(stats, answers)
    return stats


def count_calls(stats: Stats, answers: Answers[Any]) -> None:
    stats["llm_calls"] += answers.calls
    stats["llm_ok"] += len(answers.verdicts)
    stats["llm_timeouts"] += answers.timeouts
    stats["llm_other_errors"] += len(answers.faults) - answers.timeouts
    stats["llm_input_tokens"] += answers.input_tokens
    stats["llm_output_tokens"] += answers.output_tokens
