"""Fitting the embedded judge's weights: multinomial logistic regression, with one constraint.

A snippet's words may count against the trusted tiers and never for them. Whatever a page appends
to its snippet, its chance of being called regulated, peer-reviewed or editorial cannot rise.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import softmax

from sift.admin.learning.labelled import Example
from sift.judges.embedded.features import Features, extract, group_scales
from sift.judges.embedded.model import LEARNED_TIERS, feature_hash
from sift.models.verdicts import TRUSTED_TIERS
from sift.parsing.urls import is_institution
from sift.publishers.kinds import UNFAMILIAR

_STEPS = 50
_LEARNING_RATE = 0.18
_L2 = 0.6
_SECOND_TIER_SHARE = 0.5
_WRITTEN_WEIGHT = 0.3  # an example with no source, beside those that have one
_IDENTITY = ("site:", "host:", "section:")
_UNTRUSTED = np.array([tier not in TRUSTED_TIERS for tier in LEARNED_TIERS])

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Sample:
    """An example as it is, as if its site were only known by kind, and as if wholly unfamiliar.

    Without the last two the model would learn hosts by heart, and fail on new ones.
    """

    example: Example
    site: str
    views: tuple[Features, Features, Features]

    @classmethod
    def of(cls, example: Example) -> "Sample":
        result = example.result
        assert result.address
        plain = extract(result)
        stranger = plain if is_institution(result.address.host) else extract(result, UNFAMILIAR)
        views = (plain, _without(plain, (*_IDENTITY, "letters:")), _without(stranger, _IDENTITY))
        return cls(example, result.address.site, views)


_VIEW_WEIGHTS = (1.0, 0.5, 0.5)


@dataclass(frozen=True)
class Weights:
    columns: dict[str, int]
    matrix: Floats
    bias: Floats

    def scores(self, samples: Sequence[Sample]) -> Floats:
        return np.asarray(
            _design([s.views[0] for s in samples], self.columns) @ self.matrix + self.bias
        )


def fit(samples: Sequence[Sample]) -> Weights:
    samples = [sample for sample in samples if sample.example.tier != "unknown"]
    columns = _vocabulary(samples)
    inputs = _design([view for sample in samples for view in sample.views], columns)
    targets = np.repeat(targets_of(samples), len(_VIEW_WEIGHTS), axis=0)
    importance = np.outer(importance_of(samples), _VIEW_WEIGHTS).reshape(-1, 1).astype(np.float32)
    snippet = np.array([feature.startswith("snippet") for feature in columns], dtype=bool)

    # The last row is the bias.
    weights = np.zeros((len(columns) + 1, len(LEARNED_TIERS)), np.float32)
    matrix, bias = weights[:-1], weights[-1]

    def gradient() -> Floats:
        error = (softmax(inputs @ matrix + bias, axis=1) - targets) * importance
        return np.vstack([inputs.T @ error + _L2 * matrix, error.sum(axis=0)])

    for change in descend(gradient, _STEPS, _LEARNING_RATE):
        weights -= change
        matrix[snippet] = np.maximum(matrix[snippet], 0) * _UNTRUSTED
    return Weights(columns, matrix, bias)


def descend(gradient: Callable[[], Floats], steps: int, rate: float) -> Iterator[Floats]:
    """What to subtract at each step of Adam. It sees the whole set, so it has no randomness."""
    mean = variance = np.zeros(1, np.float32)
    for step in range(1, steps + 1):
        slope = gradient()
        mean = 0.8 * mean + 0.2 * slope
        variance = 0.99 * variance + 0.01 * slope**2
        direction = mean / (1 - 0.8**step) / (np.sqrt(variance / (1 - 0.99**step)) + 1e-3)
        yield np.asarray(rate * (1 - step / (steps + 1)) * direction)


def _without(features: Features, prefixes: tuple[str, ...]) -> Features:
    return tuple([f for f in group if not f.startswith(prefixes)] for group in features)


def _vocabulary(samples: Sequence[Sample]) -> dict[str, int]:
    """Features seen more than once, and every site. Of two with one hash, one is kept."""
    seen = Counter(
        feature
        for sample in samples
        for feature in {f for view in sample.views for group in view for f in group}
    )
    by_hash = {
        feature_hash(feature): feature
        for feature, count in sorted(seen.items())
        if count > (2 if feature.startswith("snippet") else 1) or feature.startswith("site:")
    }
    return {feature: column for column, feature in enumerate(by_hash.values())}


def _design(rows: Sequence[Features], columns: dict[str, int]) -> csr_matrix:
    indices: list[int] = []
    values: list[float] = []
    starts = [0]
    for features in rows:
        for group, scale in zip(features, group_scales(features), strict=True):
            known = [columns[feature] for feature in group if feature in columns]
            indices += known
            values += [scale] * len(known)
        starts.append(len(indices))
    return csr_matrix((values, indices, starts), (len(rows), len(columns)), dtype=np.float32)


def targets_of(samples: Sequence[Sample]) -> Floats:
    targets = np.array(
        [
            [
                (t == s.example.tier) or _SECOND_TIER_SHARE * (t in s.example.also)
                for t in LEARNED_TIERS
            ]
            for s in samples
        ],
        np.float32,
    )
    return np.asarray(targets / targets.sum(axis=1, keepdims=True))


def importance_of(samples: Sequence[Sample]) -> list[float]:
    """A site that fills the data counts for less with each page."""
    pages = Counter(sample.site for sample in samples)
    unsourced = _WRITTEN_WEIGHT if any(sample.example.source for sample in samples) else 1
    return [pages[s.site] ** -0.4 * (1 if s.example.source else unsourced) for s in samples]
