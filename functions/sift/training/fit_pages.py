"""Fitting the page model: logistic regression on what the snippet model gets wrong."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from sift.judges.embedded.model import LEARNED_TIERS, LinearModel, feature_hash, pack
from sift.judges.embedded.page_features import page_features
from sift.judges.embedded.page_model import (
    PAGE_FORMAT_VERSION,
    PageHeader,
    PageThresholds,
    starting_scores,
)
from sift.training.fit import Floats, Sample, descend, design, importance_of, targets_of

_STEPS = 40
_LEARNING_RATE = 0.3
_L2 = 1.0
_AFFILIATE_WEIGHT = 3  # affiliate pages are rare, and the main reason to read a page
_MIN_SITES = 4  # a feature on fewer sites would only identify those sites


@dataclass(frozen=True)
class PageSample:
    sample: Sample
    hashes: list[int]
    values: list[float]
    start: list[float]

    @classmethod
    def of(cls, sample: Sample, snippets: LinearModel) -> "PageSample":
        """`snippets` must not be fitted on this site, or the page model sees no errors to fix."""
        features = page_features(sample.example.result, sample.features)
        start = starting_scores(snippets.chances(sample.features))
        return cls(sample, [*map(feature_hash, features)], [*features.values()], start)


@dataclass(frozen=True)
class PageWeights:
    hashes: list[int]
    matrix: Floats
    examples: int

    def file(self, thresholds: PageThresholds) -> bytes:
        step = round(float(np.abs(self.matrix).max(initial=0.01)) / 126, 6)
        header = PageHeader(
            page_format=PAGE_FORMAT_VERSION,
            features=len(self.hashes),
            examples=self.examples,
            step=step,
            thresholds=thresholds,
        )
        return pack(header, self.hashes, np.round(self.matrix / step).astype(np.int8).tobytes())


def fit_pages(pages: Sequence[PageSample]) -> PageWeights:
    samples, hashes = [page.sample for page in pages], _vocabulary(pages)
    inputs, targets = design(pages, np.array(hashes, np.uint32)), targets_of(samples)
    starts = np.array([page.start for page in pages], np.float32)
    affiliate = targets[:, [LEARNED_TIERS.index("affiliate")]]
    importance = np.array(importance_of(samples), np.float32).reshape(-1, 1)
    importance *= 1 + (_AFFILIATE_WEIGHT - 1) * affiliate
    matrix = np.zeros((len(hashes), len(LEARNED_TIERS)), np.float32)

    def gradient() -> Floats:
        error = (softmax(inputs @ matrix + starts, axis=1) - targets) * importance
        return np.asarray(inputs.T @ error + _L2 * matrix)

    for change in descend(gradient, _STEPS, _LEARNING_RATE):
        matrix -= change
    return PageWeights(hashes, matrix, len(pages))


def _vocabulary(pages: Sequence[PageSample]) -> list[int]:
    by_site: dict[str, set[int]] = {}
    for page in pages:
        by_site.setdefault(page.sample.site, set()).update(page.hashes)
    sites = Counter(feature for features in by_site.values() for feature in features)
    return sorted(feature for feature, count in sites.items() if count >= _MIN_SITES)
