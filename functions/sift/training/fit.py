"""Fitting the embedded judge's weights: multinomial logistic regression, with one constraint.

A snippet's words may count against the trusted tiers and never for them. Whatever a page appends
to its snippet, its chance of being called regulated, peer-reviewed or editorial cannot rise.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import softmax

from sift.judges.embedded.features import Features, extract, group_scales
from sift.judges.embedded.model import LEARNED_TIERS, feature_hash
from sift.models.verdicts import TRUSTED_TIERS
from sift.publishers.kinds import UNFAMILIAR
from sift.training.labelled import Example
from sift.urls.address import is_institution

_STEPS = 35
_LEARNING_RATE = 0.23
_L2 = 0.45
_LENIENCE = 0.7
_SECOND_TIER_SHARE = 0.5
_WRITTEN_WEIGHT = 0.2  # an example with no source, beside those that have one
_IDENTITY = ("site:", "host:", "section:")
_SITE, _SNIPPET, _SUBDOMAIN = 1, 2, 3
_KINDS = {"site": _SITE, "snippet": _SNIPPET, "snippet_has": _SNIPPET, "subdomain": _SUBDOMAIN}
_UNTRUSTED = np.array([tier not in TRUSTED_TIERS for tier in LEARNED_TIERS])

Floats = NDArray[np.float32]


class View(NamedTuple):
    """Features as arrays, made once, because each fold would otherwise look them all up again."""

    hashes: NDArray[np.uint32]
    values: Floats
    kinds: NDArray[np.uint8]  # as numbered in _KINDS

    @classmethod
    def of(cls, features: Features) -> "View":
        names = [feature for group in features for feature in group]
        return cls(
            np.array([feature_hash(name) for name in names], np.uint32),
            np.repeat(np.array(group_scales(features), np.float32), [*map(len, features)]),
            np.array([_KINDS.get(name.partition(":")[0], 0) for name in names], np.uint8),
        )


@dataclass(frozen=True)
class Sample:
    """An example in three views: as it is, without its site's name, and as an unknown publisher.

    Without the last two the model would learn hosts by heart, and fail on new ones.
    """

    example: Example
    site: str
    features: Features
    views: tuple[View, ...]

    @classmethod
    def of(cls, example: Example) -> "Sample":
        result = example.result
        assert result.address
        plain = extract(result)
        stranger = plain if is_institution(result.address.host) else extract(result, UNFAMILIAR)
        views = (plain, _without(plain, (*_IDENTITY, "letters:")), _without(stranger, _IDENTITY))
        return cls(example, result.address.site, plain, tuple(map(View.of, views)))


_VIEW_WEIGHTS = (1.0, 0.5, 0.25)


@dataclass(frozen=True)
class Weights:
    columns: NDArray[np.uint32]  # the hashes, in order
    matrix: Floats
    bias: Floats

    def scores(self, samples: Sequence[Sample]) -> Floats:
        return np.asarray(
            design([s.views[0] for s in samples], self.columns) @ self.matrix + self.bias
        )


def fit(samples: Sequence[Sample]) -> Weights:
    samples = [sample for sample in samples if sample.example.tier != "unknown"]
    columns, snippet = _vocabulary(samples)
    inputs = design([view for sample in samples for view in sample.views], columns)
    targets = np.repeat(targets_of(samples), len(_VIEW_WEIGHTS), axis=0)
    importance = np.outer(importance_of(samples), _VIEW_WEIGHTS).reshape(-1, 1).astype(np.float32)

    # The last row is the bias.
    weights = np.zeros((len(columns) + 1, len(LEARNED_TIERS)), np.float32)
    matrix, bias = weights[:-1], weights[-1]

    def gradient() -> Floats:
        chances = softmax(inputs @ matrix + bias, axis=1)
        # A label that nothing in the result supports counts for less, or it would teach noise.
        support = ((chances * (targets > 0)).sum(axis=1, keepdims=True) + 0.1) ** _LENIENCE
        error = (chances - targets) * importance * support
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


def _vocabulary(samples: Sequence[Sample]) -> tuple[NDArray[np.uint32], NDArray[np.bool_]]:
    """The hashes of the features that are common enough, and which of them are a snippet's.

    A subdomain must occur on several sites, or anyone could gain trust by naming theirs `ncbi`.
    """
    views = [view for sample in samples for view in sample.views]
    hashes, first, column = np.unique(
        np.concatenate([view.hashes for view in views]), return_index=True, return_inverse=True
    )
    kinds = np.concatenate([view.kinds for view in views])[first]
    sizes = [sum(len(view.hashes) for view in sample.views) for sample in samples]

    def spread_over(owners: NDArray[np.intp]) -> NDArray[np.intp]:
        cells = (np.ones(len(column), bool), (np.repeat(owners, sizes), column))
        return np.bincount(csr_matrix(cells).indices, minlength=len(hashes))

    results = spread_over(np.arange(len(samples)))
    sites = spread_over(np.unique([sample.site for sample in samples], return_inverse=True)[1])
    kept = np.select(
        [kinds == _SITE, kinds == _SNIPPET, kinds == _SUBDOMAIN],
        [True, results > 2, sites > 3],
        results > 1,
    )
    return hashes[kept], kinds[kept] == _SNIPPET


def design(views: Sequence[Any], columns: NDArray[np.uint32]) -> csr_matrix:
    """A row for each view, which has `hashes` and `values`."""
    found = np.concatenate([view.hashes for view in views])
    values = np.concatenate([view.values for view in views])
    rows = np.repeat(np.arange(len(views)), [len(view.hashes) for view in views])
    places = np.searchsorted(columns, found).clip(max=len(columns) - 1)
    known = columns[places] == found
    cells = values[known], (rows[known], places[known])
    return csr_matrix(cells, (len(views), len(columns)), dtype=np.float32)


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
    """Each sample's weight. It falls with its site's page count, so no site dominates the fit."""
    pages = Counter(sample.site for sample in samples)
    unsourced = _WRITTEN_WEIGHT if any(sample.example.source for sample in samples) else 1
    return [pages[s.site] ** -0.4 * (1 if s.example.source else unsourced) for s in samples]
