"""Tiers, and what a judge says of a result."""

from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import Field

from sift.models.base import Model
from sift.types import Intent, Signal, Standards, Tier

TIERS: tuple[Tier, ...] = get_args(Tier)
TRUSTED_TIERS: tuple[Tier, ...] = ("regulated_primary", "peer_reviewed", "independent_editorial")
BLOCKED_TIERS: tuple[Tier, ...] = ("affiliate", "content_farm")

Decider = Literal["override", "preset", "cache", "llm", "embedded", "fallback"]

MAX_REASON_LENGTH = 79
PREPRINT = "Preprint: not yet peer reviewed"  # the reason of every preprint, whoever judged it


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

    @property
    def is_documentation(self) -> bool:
        return self.tier == "vendor_primary" and self.commercial_intent in ("low", "none")


@dataclass(frozen=True)
class Decision:
    """A verdict, with who gave it and on what evidence."""

    verdict: Verdict
    decided_by: Decider
    signals: list[Signal]
    in_paid_section: bool = False  # of a site to which the operator gave a trusted tier
    by_operator: bool = False  # the operator chose this tier, and so vouches for the publisher

    @property
    def lacks_the_llm(self) -> bool:
        """Whether the LLM should have decided, but failed or was kept back by its cap."""
        return any(s["origin"] == "llm" and "verdict" not in s["type"] for s in self.signals)
