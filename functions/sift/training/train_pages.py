"""Training the page model, cross-validated by site."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sift.errors import InputError
from sift.judges.embedded.judge import EmbeddedJudge
from sift.judges.embedded.model import LinearModel
from sift.judges.embedded.page_model import PageModel, PageThresholds
from sift.judges.presets.index import shipped_presets
from sift.rules.limits import within_limits
from sift.rules.thorough import is_in_doubt
from sift.training.fit import Sample
from sift.training.fit_pages import PageSample, fit_pages
from sift.training.labelled import Example
from sift.training.measures import Trial, measures, share
from sift.training.settling import held_out_report, settle_threshold

FOLDS = 5
MIN_PAGES = 50
_THRESHOLDS = PageThresholds(answer=0.46, affiliate=0.25, content_farm=0.75, settle=0)


def fold_of(sample: Sample) -> int:
    return zlib.crc32(sample.site.encode()) % FOLDS


def check_enough(pages: Sequence[Sample]) -> None:
    usable = [page for page in pages if _is_usable(page)]
    if len(usable) < MIN_PAGES or len({*map(fold_of, usable)}) < FOLDS:
        raise InputError(
            f"Training on pages needs {MIN_PAGES} or more that can be read, from enough sites to"
            f" fill {FOLDS} folds. There are {len(usable)}, from {len({p.site for p in usable})}."
        )


def train_pages(
    pages: Sequence[Sample],
    snippets_without: Callable[[int], LinearModel],
    advance: Callable[[int], None],
) -> tuple[bytes, dict[str, Any]]:
    """`snippets_without` fits a snippet model that has seen no site of the given fold."""
    snippets = [snippets_without(fold) for fold in range(FOLDS)]
    usable = [PageSample.of(p, snippets[fold_of(p)]) for p in pages if _is_usable(p)]
    trials: list[Trial] = []
    unread: list[Trial] = []
    for fold in range(FOLDS):
        weights = fit_pages([page for page in usable if fold_of(page.sample) != fold])
        judge = EmbeddedJudge(snippets[fold], PageModel(weights.file(_THRESHOLDS)))
        for example in (page.example for page in pages if fold_of(page) == fold):
            trials.append(_trial(example, judge))
            snippet = replace(example, result=replace(example.result, content=None))
            unread.append(_trial(snippet, judge))
        advance(1)
    settle = settle_threshold(trials, _THRESHOLDS.content_farm)
    thresholds = _THRESHOLDS.model_copy(update={"settle": settle})
    data = fit_pages(usable).file(thresholds)
    return data, {
        "model": PageModel(data).name,
        "bytes": len(data),
        "thresholds": thresholds.model_dump(),
        **held_out_report(trials, settle),
        "thorough": _thorough(unread, trials),
    }


def _trial(example: Example, judge: EmbeddedJudge) -> Trial:
    decision = shipped_presets().decide(example.result) or judge.decide(example.result)
    return Trial(example, within_limits(decision, example.result))


def _thorough(unread: Sequence[Trial], read: Sequence[Trial]) -> dict[str, float | None]:
    """What comes of reading only the pages whose snippet leaves doubt."""
    doubts = [is_in_doubt(trial.decision, "standard") for trial in unread]
    chosen = [b if doubt else a for a, b, doubt in zip(unread, read, doubts, strict=True)]
    before = measures(unread)["answered"]
    return {"read": share(doubts), "answered_before": before, **measures(chosen)}


def _is_usable(page: Sample) -> bool:
    return page.example.result.content is not None and page.example.tier != "unknown"
