"""The page model, which corrects the snippet model's opinion once a page has been read.

Its file is laid out like the snippet model's, and is apart from it so that a search that reads
nothing does not load it. It takes only probabilities from that model, so it works with any.
"""

import hashlib
import math
import struct
import zlib
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from pydantic import Field

from sift.errors import ConfigError
from sift.judges.embedded.model import LEARNED_TIERS, SHIPPED_MODEL, softmax, unpack
from sift.models.base import Model

PAGE_FORMAT_VERSION = 1
_WIDTH = len(LEARNED_TIERS)


class PageThresholds(Model):
    """The least probability at which to answer, to give each blocking tier, and to skip the LLM."""

    answer: float
    affiliate: float
    content_farm: float
    settle: float


class PageHeader(Model):
    page_format: int = Field(ge=1, le=PAGE_FORMAT_VERSION)
    features: int = Field(ge=0)
    examples: int
    step: float = Field(gt=0, allow_inf_nan=False)  # what one unit of a stored weight is worth
    thresholds: PageThresholds


def page_model_path(snippet_model: Path) -> Path:
    """`model.pages.bin` for `model.bin`."""
    return snippet_model.with_name(f"{snippet_model.stem}.pages{snippet_model.suffix}")


def starting_scores(chances: Sequence[float]) -> list[float]:
    """The snippet model's opinion, softened so that a page can overturn it."""
    return [0.6 * math.log(chance + 0.01) for chance in chances]


class PageModel:
    def __init__(self, data: bytes) -> None:
        line, _, body = data.partition(b"\n")
        self.header = PageHeader.model_validate_json(line)
        self.name = f"pages-{hashlib.sha256(data).hexdigest()[:8]}"
        hashes, weights = unpack(body, self.header.features)
        self._rows = dict(zip(hashes, struct.iter_unpack(f"{_WIDTH}b", weights), strict=True))

    @classmethod
    def beside(cls, snippet_model: Path) -> "PageModel":
        """The page model that was trained with this one, or else the shipped one."""
        path = page_model_path(snippet_model)
        try:
            return cls((path if path.exists() else page_model_path(SHIPPED_MODEL)).read_bytes())
        except (OSError, ValueError) as error:
            raise ConfigError(
                f"{path.name}, beside SIFT_EMBEDDED_MODEL, must be a whole file written by"
                " `sift train`, of this release or an earlier one."
            ) from error

    def chances(self, features: Mapping[str, float], snippet: Sequence[float]) -> list[float]:
        """A probability for each tier, given the snippet model's."""
        scores = starting_scores(snippet)
        # A group of features shares one value, so its rows are summed first.
        for value, group in groupby(features, features.__getitem__):
            rows = filter(None, map(self._rows.get, map(zlib.crc32, map(str.encode, group))))
            for tier, pull in enumerate(map(sum, zip(*rows, strict=True))):
                scores[tier] += self.header.step * value * pull
        return softmax(scores)
