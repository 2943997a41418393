"""A new model beside the shipped one, on hard cases that neither was fitted on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sift.judges.embedded.judge import EmbeddedJudge
from sift.judges.embedded.model import LinearModel
from sift.judges.presets.index import shipped_presets
from sift.training.labelled import Example, read_examples
from sift.training.measures import Trial, measures, share

HARD_CASES = Path(__file__).with_name("hard_cases.jsonl")
_MIN_CASES = 50
_MARGIN = 0.03  # a refit on the same data can move a measure a little
_DIRECTIONS = {
    "right_of_all": 1,
    "affiliates_found": 1,
    "junk_kept": -1,
    "good_sources_blocked": -1,
}


def compare(model: bytes, fitted_on: Sequence[Example]) -> dict[str, Any]:
    seen = {_page(example) for example in fitted_on}
    every_case, _ = read_examples([HARD_CASES], ())
    cases = [case for case in every_case if _page(case) not in seen]
    report = {"cases": len(cases), "left_out": len(every_case) - len(cases)}
    if len(cases) < _MIN_CASES:
        warning = "The training data holds the hard cases, so the new model could not be compared."
        return {**report, "new": None, "shipped": None, "worse": [], "warning": warning}
    new, shipped = _score(LinearModel(model), cases), _score(LinearModel.load(None), cases)
    worse = [
        name
        for name, direction in _DIRECTIONS.items()
        if direction * ((shipped[name] or 0) - (new[name] or 0)) > _MARGIN
    ]
    warning = f"The new model is worse than the shipped one: {', '.join(worse).replace('_', ' ')}."
    verdict = {"worse": worse, "warning": warning if worse else None}
    return {**report, "new": new, "shipped": shipped, **verdict}


def _page(example: Example) -> str:
    assert example.result.address
    return example.result.address.digest


def _score(model: LinearModel, cases: Sequence[Example]) -> dict[str, float | None]:
    judge, presets = EmbeddedJudge(model), shipped_presets()
    trials = [Trial(c, presets.decide(c.result) or judge.decide(c.result)) for c in cases]
    scores = {"right_of_all": share(trial.right for trial in trials), **measures(trials)}
    return {name: scores[name] for name in _DIRECTIONS}
