"""Scoring the configured judge on labelled results."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from sift.errors import ConfigError
from sift.models.items import Item
from sift.models.keys import LLM_KEY
from sift.models.verdicts import Decision
from sift.pipeline.pipeline import Pipeline
from sift.training import measures
from sift.training.labelled import Example
from sift.training.measures import Trial
from sift.transport.deadline import Deadline

_BATCH = 50
_NO_HURRY = 24 * 3600  # each call keeps its own timeout


def evaluate(
    pipeline: Pipeline,
    examples: Sequence[Example],
    use_presets: bool,
    shown_mistakes: int | None,
    advance: Callable[[int], None],
) -> dict[str, Any]:
    """The verdict cache is neither read nor written, so every verdict is the judge's own."""
    judges = dataclasses.replace(pipeline.judges, cache=None)
    deadline = Deadline.after(_NO_HURRY)
    presets = pipeline.presets.start(deadline)() if use_presets else None
    api_key = pipeline.keys.read(deadline)[LLM_KEY]
    trials: list[Trial] = []
    usage = Counter({"calls": 0, "failures": 0, "input_tokens": 0, "output_tokens": 0})
    for start in range(0, len(examples), _BATCH):
        batch = examples[start : start + _BATCH]
        items = [Item(rank, example.result) for rank, example in enumerate(batch, start=1)]
        answers = judges.judge(items, presets, api_key, deadline, callers_text=True)
        refusal = answers.misconfiguration
        if refusal and not (usage["calls"] or answers.verdicts):
            raise ConfigError(f"The judge refuses every call: {refusal.explain()}.")
        trials += [Trial(batch[item.rank - 1], item.decision) for item in items]
        usage.update(
            calls=answers.calls,
            failures=sum(_failed(item.decision) for item in items),
            input_tokens=answers.input_tokens,
            output_tokens=answers.output_tokens,
        )
        advance(len(batch))
    return {
        **vars(pipeline.observer.provenance),
        "presets": use_presets,
        "results": len(trials),
        "measures": measures.measures(trials),
        "outside_english": measures.outside_english(trials),
        "per_tier": measures.per_tier(trials),
        "confusion": measures.confusion(trials),
        "calibration": measures.calibration(trials),
        "llm": dict(usage),
        "mistakes": [_mistake(trial) for trial in measures.mistakes(trials)[:shown_mistakes]],
    }


def _failed(decision: Decision) -> bool:
    """Whether the LLM failed on this result, even if the embedded judge then gave a verdict."""
    return decision.decided_by == "fallback" or any(
        s["type"] == "failure" for s in decision.signals
    )


def _mistake(trial: Trial) -> dict[str, Any]:
    return {
        "label": trial.example.tier,
        "verdict": trial.tier,
        "confidence": trial.confidence,
        "url": trial.example.result.url,
        "reason": trial.decision.verdict.reason,
    }
