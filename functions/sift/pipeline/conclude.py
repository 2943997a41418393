"""From verdicts and flags to each result's weight and action, and to the outcome as a whole."""

from collections import Counter

from sift.judges.llm.judge import Answers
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


def conclude(outcome: Outcome, answers: Answers) -> None:
    request = outcome.request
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
    outcome.stats = _stats(outcome.fetched, len(outcome.returned), answers)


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


def _stats(items: list[Item], returned: int, answers: Answers) -> Stats:
    by = Counter(item.decision.decided_by for item in items)
    return Stats(
        fetched=len(items),
        returned=returned,
        vectorized=len(items) - by["fallback"],
        cache_hits=by["preset"] + by["cache"],
        llm_calls=answers.calls,
        llm_ok=len(answers.verdicts),
        llm_timeouts=answers.timeouts,
        llm_other_errors=len(answers.faults) - answers.timeouts,
        preset_hits=by["preset"],
        embedded_verdicts=by["embedded"],
        llm_input_tokens=answers.input_tokens,
        llm_output_tokens=answers.output_tokens,
        elapsed_ms=0,
    )
