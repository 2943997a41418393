"""Tiers, and what a judge says of a result."""

from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from sift.models.base import Model

Tier = Literal[
    "regulated_primary",
    "peer_reviewed",
    "independent_editorial",
    "vendor_primary",
    "vendor_content_marketing",
    "affiliate",
    "content_farm",
    "ugc",
    "unknown",
]
TIERS: tuple[Tier, ...] = get_args(Tier)
TRUSTED_TIERS: tuple[Tier, ...] = ("regulated_primary", "peer_reviewed", "independent_editorial")
BLOCKED_TIERS: tuple[Tier, ...] = ("affiliate", "content_farm")

Standards = Literal["high", "medium", "low", "unknown"]
Intent = Literal["high", "medium", "low", "none"]
Action = Literal["keep", "tag", "block"]
PolicyName = Literal["lenient", "standard", "strict"]
Decider = Literal["override", "preset", "cache", "llm", "embedded", "fallback"]

MAX_REASON_LENGTH = 79


class Verdict(Model):
    """What a judge says of one result."""

    tier: Tier
    editorial_standards: Standards
    commercial_intent: Intent
    self_promoting: bool
    third_party: bool
    domain_content_mismatch: bool
    confidence: float = Field(ge=0, le=1)
    reason: str


class Signal(TypedDict):
    origin: Literal["safety", "authoritative", "llm", "embedded", "page", "operator"]
    type: str
    match: str
    weight: float


class QualityVector(Verdict):
    schema_version: Literal["1.0"]
    authoritative_weight: float = Field(ge=0, le=1)
    signals: list[Signal]


@dataclass(frozen=True)
class Decision:
    """A verdict, with who gave it and on what evidence."""

    verdict: Verdict
    decided_by: Decider
    signals: list[Signal]
    by_operator: bool = False  # the operator chose this tier, and so vouches for the publisher
