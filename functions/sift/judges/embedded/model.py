"""The linear model and its file.

The file is one line of JSON (`Header`), then a little-endian CRC-32 for each feature, then a
signed byte for each feature and tier. Hashes keep it small and free of the training text.
From format 2 the hashes are in order, so loading builds no table.
"""

import bisect
import hashlib
import math
import struct
import sys
import zlib
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from sift.errors import ConfigError
from sift.judges.embedded.features import Features, group_scales
from sift.models.base import Model
from sift.models.verdicts import BLOCKED_TIERS, TIERS, TRUSTED_TIERS
from sift.types import Tier

MODEL_FORMAT_VERSION = 2
LEARNED_TIERS: tuple[Tier, ...] = tuple(tier for tier in TIERS if tier != "unknown")
SHIPPED_MODEL = Path(__file__).with_name("model.bin")

_WIDTH = len(LEARNED_TIERS)


class Thresholds(Model):
    """The least probability at which to answer, to give a tier that blocks, and to skip the LLM."""

    answer: float
    block: float
    settle: float
    junk: float = 1  # this chance of the blocking tiers withholds a vendor's or a user's tier
    stranger: float = 0  # the least for those two tiers on an unfamiliar site


class Header(Model):
    format: int = Field(ge=1, le=MODEL_FORMAT_VERSION)
    features: int = Field(ge=0)
    examples: int
    step: float = Field(gt=0, allow_inf_nan=False)  # what one unit of a stored weight is worth
    bias: list[float] = Field(min_length=_WIDTH, max_length=_WIDTH)
    thresholds: Thresholds

    @property
    def blocks_on_wording_alone(self) -> bool:
        """Format 1 was calibrated so, and must go on blocking what it blocked then."""
        return self.format == 1


class Prediction(NamedTuple):
    tier: Tier
    probability: float
    junk: float  # the probability of the blocking tiers together
    trusted: dict[Tier, float]  # the probability of each trusted tier
    pulls: dict[str, float]  # how far each known feature pulled towards that tier


def feature_hash(feature: str) -> int:
    return zlib.crc32(feature.encode())


def softmax(scores: Sequence[float]) -> list[float]:
    odds = [math.exp(score - max(scores)) for score in scores]
    return [each / sum(odds) for each in odds]


def pack(header: Model, hashes: Sequence[int], weights: bytes) -> bytes:
    hashed = struct.pack(f"<{len(hashes)}I", *hashes)
    return header.model_dump_json().encode() + b"\n" + hashed + weights


def unpack(body: bytes, features: int) -> tuple[Sequence[int], "array[int]"]:
    """The hashes and the weights that follow a model's header."""
    if len(body) != features * (4 + _WIDTH):
        raise ValueError("the file is cut short")
    hashes = array("I", body[: 4 * features])
    if sys.byteorder == "big":
        hashes.byteswap()
    return hashes, array("b", body[4 * features :])


class LinearModel:
    def __init__(self, data: bytes, path: Path = SHIPPED_MODEL) -> None:
        self.path = path
        line, _, body = data.partition(b"\n")
        self.header = Header.model_validate_json(line)
        self.name = f"embedded-{hashlib.sha256(data).hexdigest()[:8]}"
        self._hashes, self._weights = unpack(body, self.header.features)
        self._rows: Sequence[int] = range(self.header.features)
        if self.header.format == 1:
            self._rows = sorted(self._rows, key=self._hashes.__getitem__)
            self._hashes = sorted(self._hashes)

    @classmethod
    def load(cls, path: Path | None = None) -> "LinearModel":
        path = path or SHIPPED_MODEL
        try:
            return cls(path.read_bytes(), path)
        except OSError as error:
            raise ConfigError(f"SIFT_EMBEDDED_MODEL cannot be read: {error.strerror}.") from error
        except ValueError as error:
            raise ConfigError(
                "SIFT_EMBEDDED_MODEL must name a whole file written by `sift train`, of this"
                " release or an earlier one."
            ) from error

    def predict(self, features: Features) -> Prediction:
        pulls = self._pulls(features)
        chances = softmax(self._scores(pulls))
        best = chances.index(max(chances))
        return Prediction(
            LEARNED_TIERS[best],
            chances[best],
            sum(chances[LEARNED_TIERS.index(tier)] for tier in BLOCKED_TIERS),
            {tier: chances[LEARNED_TIERS.index(tier)] for tier in TRUSTED_TIERS},
            {feature: by_tier[best] for feature, by_tier in pulls.items()},
        )

    def chances(self, features: Features) -> list[float]:
        """A probability for each of LEARNED_TIERS."""
        return softmax(self._scores(self._pulls(features)))

    def _pulls(self, features: Features) -> dict[str, list[float]]:
        return {
            feature: [scale * self.header.step * weight for weight in weights]
            for group, scale in zip(features, group_scales(features), strict=True)
            for feature in group
            if (weights := self._weights_of(feature))
        }

    def _scores(self, pulls: dict[str, list[float]]) -> list[float]:
        return [sum(column) for column in zip(self.header.bias, *pulls.values(), strict=True)]

    def _weights_of(self, feature: str) -> Sequence[int]:
        """One weight for each tier, or none for a feature that the model has not seen."""
        wanted = feature_hash(feature)
        place = bisect.bisect_left(self._hashes, wanted)
        if place == len(self._hashes) or self._hashes[place] != wanted:
            return ()
        start = self._rows[place] * _WIDTH
        return self._weights[start : start + _WIDTH]
