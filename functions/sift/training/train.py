"""`sift train`: cross-validate, calibrate, choose the thresholds, then fit on everything."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import softmax

from sift.errors import InputError
from sift.judges.embedded.judge import EmbeddedJudge
from sift.judges.embedded.model import (
    LEARNED_TIERS,
    MODEL_FORMAT_VERSION,
    Header,
    LinearModel,
    Thresholds,
    pack,
)
from sift.judges.presets.index import shipped_presets
from sift.models.verdicts import BLOCKED_TIERS
from sift.rules.limits import within_limits
from sift.training.comparison import compare
from sift.training.fit import Sample, Weights, fit
from sift.training.labelled import Example
from sift.training.measures import Trial, surest_share
from sift.training.settling import held_out_report, settle_threshold
from sift.training.train_pages import FOLDS, check_enough, fold_of, train_pages

MIN_EXAMPLES = 50
MIN_SITES = 10
_ANSWER_ACCURACY, _LEAST_ANSWER, _MOST_ANSWER = 0.91, 0.45, 0.7
_BLOCK_ACCURACY, _LEAST_BLOCK = 0.875, 0.6
_WARY = {"junk": 0.1, "stranger": 0.65}
_RUN_LENGTH = 60

HoldOut = Literal["queries", "sources", "sites"]


@dataclass(frozen=True)
class Fold:
    weights: Weights
    held_out: list[Sample]


class Trained(NamedTuple):
    """The models' files, and their cross-validated figures with the shipped presets in front."""

    snippet_model: bytes
    page_model: bytes | None
    report: dict[str, Any]


def train(
    examples: Sequence[Example], hold_out: HoldOut | None, advance: Callable[[int], None]
) -> Trained:
    """Fits both models. Pages also train the snippet model, and score it if snippets are few."""
    samples = [Sample.of(example) for example in examples]
    pages = [sample for sample in samples if sample.example.is_page]
    snippets = [sample for sample in samples if not sample.example.is_page]
    snippets, titles = (snippets, pages) if _are_enough(snippets) else (samples, [])
    if not _are_enough(snippets):
        raise InputError(f"Training needs {MIN_EXAMPLES} or more results, of two tiers at least.")
    _check_they_teach(samples)
    if pages:
        check_enough(pages)
    data, report = _train_snippets(
        snippets, titles, hold_out or _hardest_hold_out(snippets), advance
    )
    report["comparison"] = compare(data, examples)
    if not pages:
        return Trained(data, None, report)

    def snippets_without(fold: int) -> LinearModel:
        weights = fit([sample for sample in samples if fold_of(sample) != fold])
        thresholds = Thresholds(**report["thresholds"])
        return LinearModel(_file(weights, report["temperature"], thresholds, 0))

    page_data, report["pages"] = train_pages(pages, snippets_without, advance)
    return Trained(data, page_data, report)


def _are_enough(samples: Sequence[Sample]) -> bool:
    tiers = Counter(s.example.tier for s in samples if s.example.tier != "unknown")
    return tiers.total() >= MIN_EXAMPLES and len(tiers) > 1


def _check_they_teach(samples: Sequence[Sample]) -> None:
    """Refuses labels that come from presets or a few sites: they score well but teach nothing."""
    presets = shipped_presets()
    own = [
        sample
        for sample in samples
        if sample.example.decided_by != "preset" and not presets.decide(sample.example.result)
    ]
    sites = len({sample.site for sample in own})
    if not _are_enough(own) or sites < MIN_SITES:
        raise InputError(
            f"Training needs {MIN_EXAMPLES} or more results that no preset decides, of two tiers"
            f" and {MIN_SITES} sites at least. There are {len(own)}, from {sites} sites. Add an"
            " LLM's verdicts, corrections or labelled files."
        )


def _train_snippets(
    samples: Sequence[Sample],
    titles: Sequence[Sample],
    hold_out: HoldOut,
    advance: Callable[[int], None],
) -> tuple[bytes, dict[str, Any]]:
    numbers = _fold_numbers(samples, hold_out)
    folds = []
    for fold in range(FOLDS):
        fitted_on = [s for s, number in zip(samples, numbers, strict=True) if number != fold]
        held_out = [s for s, number in zip(samples, numbers, strict=True) if number == fold]
        folds.append(Fold(fit([*fitted_on, *titles]), held_out))
        advance(1)
    temperature = _temperature(folds)
    thresholds = _thresholds(folds, temperature)
    trials = _trials(folds, temperature, thresholds)
    settle = settle_threshold(trials, thresholds.block)
    thresholds = thresholds.model_copy(update={"settle": settle})
    data = _file(fit([*samples, *titles]), temperature, thresholds, len(samples) + len(titles))
    advance(1)
    return data, {
        "model": LinearModel(data).name,
        "bytes": len(data),
        "examples": len(samples) + len(titles),
        "hold_out": hold_out,
        "temperature": temperature,
        "thresholds": thresholds.model_dump(),
        **held_out_report(trials, settle),
    }


def _hardest_hold_out(samples: Sequence[Sample]) -> HoldOut:
    sources = {sample.example.source for sample in samples} - {None}
    return "sources" if len(sources) >= FOLDS else "queries"


def _fold_numbers(samples: Sequence[Sample], hold_out: HoldOut) -> list[int | None]:
    """Each sample's fold. If some name a source, the rest count as invented and get None."""
    sourced = sum(bool(sample.example.source) for sample in samples)
    run_length = max(1, min(_RUN_LENGTH, (sourced or len(samples)) // (2 * FOLDS)))
    groups = [
        # A file keeps a query's results together, so a run of lines stands for a few queries.
        {"queries": index // run_length, "sources": s.example.source, "sites": s.site}[hold_out]
        if s.example.source or not sourced
        else None
        for index, s in enumerate(samples)
    ]
    sizes = Counter(group for group in groups if group is not None)
    if len(sizes) < FOLDS:
        raise InputError(f"Holding out {hold_out} needs {FOLDS} or more of them; see --hold-out.")
    loads, number_of = [0] * FOLDS, {}
    for group, size in sizes.most_common():
        number_of[group] = loads.index(min(loads))
        loads[number_of[group]] += size
    return [None if group is None else number_of[group] for group in groups]


def _temperature(folds: Sequence[Fold]) -> float:
    """The divisor of the scores under which held-out labels are most likely."""
    scores = np.vstack([fold.weights.scores(fold.held_out) for fold in folds])
    examples = [sample.example for fold in folds for sample in fold.held_out]
    right = np.array([[tier in e.right_tiers for tier in LEARNED_TIERS] for e in examples])

    def likelihood(temperature: float) -> float:
        chances = (softmax(scores / temperature, axis=1) * right).sum(axis=1)
        return float(np.log(chances[right.any(axis=1)] + 1e-9).sum())

    return max((step / 20 for step in range(10, 61)), key=likelihood)


def _thresholds(folds: Sequence[Fold], temperature: float) -> Thresholds:
    """All but `settle`: the lowest confidences at which held-out verdicts are right enough."""
    eager = Thresholds(answer=_LEAST_ANSWER, block=_LEAST_BLOCK, settle=0, **_WARY)
    trials = [t for t in _trials(folds, temperature, eager) if t.tier != "unknown"]
    blocks = [
        # Here a block is right whichever of the two blocking tiers the label names.
        Trial(Example(t.example.result, t.tier if _is_junk(t.example) else "unknown"), t.decision)
        for t in trials
        if t.tier in BLOCKED_TIERS
    ]
    block = min(0.9, surest_share(blocks, _BLOCK_ACCURACY)[1])
    given = [t for t in trials if t.tier not in BLOCKED_TIERS or t.confidence >= block]
    answer = min(_MOST_ANSWER, surest_share(given, _ANSWER_ACCURACY)[1])
    return eager.model_copy(update={"answer": answer, "block": max(block, answer)})


def _is_junk(example: Example) -> bool:
    return not example.right_tiers.isdisjoint(BLOCKED_TIERS)


def _trials(folds: Sequence[Fold], temperature: float, thresholds: Thresholds) -> list[Trial]:
    """Held-out verdicts from the real judge."""
    trials = []
    for fold in folds:
        judge = EmbeddedJudge(LinearModel(_file(fold.weights, temperature, thresholds, 0)))
        for example in (sample.example for sample in fold.held_out):
            snippet = replace(example.result, content=None)
            decision = shipped_presets().decide(snippet) or judge.decide(snippet)
            trials.append(Trial(replace(example, result=snippet), within_limits(decision, snippet)))
    return trials


def _file(weights: Weights, temperature: float, thresholds: Thresholds, examples: int) -> bytes:
    # Centring changes no probability, and makes a weight the feature's pull towards that tier.
    matrix = (weights.matrix - weights.matrix.mean(axis=1, keepdims=True)) / temperature
    step = round(float(np.abs(matrix).max(initial=0.01)) / 126, 6)
    rounded = np.round(matrix / step).astype(np.int8)
    matters = rounded.any(axis=1)
    header = Header(
        format=MODEL_FORMAT_VERSION,
        features=int(matters.sum()),
        examples=examples,
        step=step,
        bias=[round(float(bias) / temperature, 4) for bias in weights.bias],
        thresholds=thresholds,
    )
    return pack(header, weights.columns[matters].tolist(), rounded[matters].tobytes())
