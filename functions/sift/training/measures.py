"""How well verdicts agree with labels. One is right if it is the label's tier or in `also`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sift.models.items import Item
from sift.models.verdicts import BLOCKED_TIERS, TIERS, TRUSTED_TIERS, Decision
from sift.rules.cautions import cautions
from sift.rules.policy import recommend
from sift.training.labelled import Example
from sift.types import Action, Tier

SETTLED_ACCURACY = 0.97


@dataclass(frozen=True)
class Trial:
    example: Example
    decision: Decision

    @property
    def tier(self) -> Tier:
        return self.decision.verdict.tier

    @property
    def confidence(self) -> float:
        return self.decision.verdict.confidence

    @property
    def right(self) -> bool:
        return self.tier in self.example.right_tiers

    @property
    def needed_the_llm(self) -> bool:
        """True too if the call failed or was withheld, and the embedded judge stood in."""
        return any(signal["origin"] == "llm" for signal in self.decision.signals)

    @cached_property
    def item(self) -> Item:
        item = Item(1, self.example.result)
        item.decision = self.decision
        item.cautions = cautions(item)
        return item

    @cached_property
    def action(self) -> Action:
        return recommend("standard", self.item, "ok")


def share(outcomes: Iterable[bool]) -> float | None:
    counts = Counter(outcomes)
    return round(counts[True] / counts.total(), 4) if counts else None


def measures(trials: Sequence[Trial]) -> dict[str, float | None]:
    answered = [t for t in trials if t.tier != "unknown"]
    affiliates = [t for t in trials if t.example.right_tiers == {"affiliate"}]
    blocks = [t for t in trials if t.action == "block"]
    junk = [t for t in trials if t.example.right_tiers <= set(BLOCKED_TIERS)]
    trusted = [t for t in trials if t.tier in TRUSTED_TIERS and t.action == "keep"]
    good = [t for t in trials if t.example.right_tiers <= set(TRUSTED_TIERS)]
    presets = [t for t in trials if t.decision.decided_by == "preset"]
    embedded = [t for t in answered if t.decision.decided_by == "embedded"]
    local = presets + [t for t in embedded if not t.needed_the_llm]
    return {
        "answered": share(t.tier != "unknown" for t in trials),
        "right": share(t.right for t in answered),
        "affiliates_found": share(t.tier == "affiliate" for t in affiliates),
        "blocks_right": share(not t.example.right_tiers.isdisjoint(BLOCKED_TIERS) for t in blocks),
        "trust_right": share(not t.example.right_tiers.isdisjoint(TRUSTED_TIERS) for t in trusted),
        "junk_kept": share(t.action == "keep" for t in junk),
        "good_sources_kept": share(t.action == "keep" for t in good),
        "good_sources_blocked": share(t.action == "block" for t in good),
        "settled_at_97": round(surest_share(answered, SETTLED_ACCURACY)[0] / len(trials), 4),
        "by_presets": round(len(presets) / len(trials), 4),
        "presets_right": share(t.right for t in presets),
        "without_llm": round(len(local) / len(trials), 4),
        "without_llm_right": share(t.right for t in local),
    }


def outside_english(trials: Sequence[Trial]) -> dict[str, float | None] | None:
    """The measures of the results whose `language` is given and is not English."""
    others = [t for t in trials if t.example.is_outside_english]
    return {"results": len(others), **measures(others)} if others else None


def surest_share(trials: Sequence[Trial], accuracy: float) -> tuple[int, float]:
    """How many trials, surest first, are right that often, and the least confidence among them."""
    best, right, total = (0, 1.0), 0, 0
    totals = Counter(t.confidence for t in trials)
    rights = Counter(t.confidence for t in trials if t.right)
    for confidence in sorted(totals, reverse=True):
        right, total = right + rights[confidence], total + totals[confidence]
        if right >= accuracy * total:
            best = (total, confidence)
    return best


def per_tier(trials: Sequence[Trial]) -> dict[Tier, dict[str, float | None]]:
    return {
        tier: {
            "labelled": sum(t.example.tier == tier for t in trials),
            "precision": share(t.right for t in trials if t.tier == tier),
            "recall": share(t.right for t in trials if t.example.tier == tier),
        }
        for tier in TIERS
    }


def confusion(trials: Sequence[Trial]) -> dict[Tier, dict[Tier, int]]:
    pairs = Counter((t.example.tier, t.tier) for t in trials)
    return {label: {verdict: pairs[label, verdict] for verdict in TIERS} for label in TIERS}


def calibration(trials: Sequence[Trial]) -> list[dict[str, Any]]:
    bands: dict[int, list[Trial]] = {}
    for trial in trials:
        if trial.tier != "unknown":
            bands.setdefault(min(9, int(trial.confidence * 10)), []).append(trial)
    return [
        {
            "band": f"{band / 10:.1f}-{(band + 1) / 10:.1f}",
            "verdicts": len(members),
            "mean_confidence": round(sum(t.confidence for t in members) / len(members), 4),
            "right": share(t.right for t in members),
        }
        for band, members in sorted(bands.items())
    ]


def mistakes(trials: Sequence[Trial]) -> list[Trial]:
    """Worst first: a good source blocked or a bad one trusted, then the surest, then no answer."""

    def gravity(trial: Trial) -> tuple[bool, bool, float]:
        pair = {trial.tier, trial.example.tier}
        crosses = bool(pair & set(BLOCKED_TIERS) and pair & set(TRUSTED_TIERS))
        return crosses, trial.tier != "unknown", trial.confidence

    # A call that failed says nothing about the prompt or the model.
    wrong = (t for t in trials if not t.right and t.decision.decided_by != "fallback")
    return sorted(wrong, key=gravity, reverse=True)
