"""What the cascade would settle with no LLM call, and the report that both models share."""

from collections.abc import Sequence
from typing import Any

from sift.judges.embedded.borrowed_names import needs_the_llm
from sift.rules.cautions import is_unverified
from sift.training.measures import (
    SETTLED_ACCURACY,
    Trial,
    calibration,
    measures,
    outside_english,
    share,
    surest_share,
)

_NEVER = 1.0  # above any confidence that the judge reports


def settle_threshold(trials: Sequence[Trial], floor: float) -> float:
    """The lowest confidence at which verdicts that skip the LLM reach SETTLED_ACCURACY."""
    count, confidence = surest_share([*filter(_may_settle, trials)], SETTLED_ACCURACY)
    return max(confidence, floor) if count else _NEVER


def held_out_report(trials: Sequence[Trial], settle: float) -> dict[str, Any]:
    others = [trial for trial in trials if trial.example.is_outside_english]
    abroad = outside_english(others)
    return {
        "held_out": len(trials),
        "measures": measures(trials) | _cascade(trials, settle),
        "outside_english": abroad and abroad | _cascade(others, settle),
        "calibration": calibration(trials),
    }


def _cascade(trials: Sequence[Trial], settle: float) -> dict[str, float | None]:
    sure = (t for t in trials if t.decision.decided_by == "preset" or t.confidence >= settle)
    settled = [*filter(_may_settle, sure)]
    return {
        "without_llm": round(len(settled) / len(trials), 4),
        "without_llm_right": share(trial.right for trial in settled),
    }


def _may_settle(trial: Trial) -> bool:
    result = trial.example.result
    if trial.tier == "unknown" or is_unverified(trial.decision, result.address):
        return False
    return trial.decision.decided_by == "preset" or not needs_the_llm(result)
