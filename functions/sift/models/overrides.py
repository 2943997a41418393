"""The operator's word on a domain, a part of one, or a tier."""

from typing import Literal, NamedTuple, get_args

from sift.errors import SiftError
from sift.models.verdicts import TIERS
from sift.types import Tier

OverrideAction = Literal["keep", "tag", "block", "hide"]
ACTIONS: tuple[OverrideAction, ...] = get_args(OverrideAction)
TIER_PREFIX = "tier:"


class Override(NamedTuple):
    subject: str  # `example.com`, `example.com/docs` or `tier:affiliate`
    action: OverrideAction | None = None
    tier: Tier | None = None
    note: str | None = None
    caller: str | None = None  # None for everyone
    made_at: str | None = None  # in UTC, as ISO 8601. None if it is older than that record

    @property
    def key(self) -> str:
        return key_of(self.subject, self.caller)

    @property
    def host(self) -> str:
        return self.subject.partition("/")[0]

    @property
    def value(self) -> str:
        """As stored. No field can hold a tab or a line end."""
        return "\t".join(field or "" for field in (self.action, self.tier, self.note, self.made_at))

    @classmethod
    def from_stored(cls, key: str, value: str) -> "Override":
        caller, _, subject = key.partition(" ")
        action, tier, note, made_at = f"{value}\t".split("\t")[:4]
        if action not in ("", *ACTIONS) or tier not in ("", *TIERS):
            message = f"The stored override on {subject} is damaged. Remove it, and add it again."
            raise SiftError(message, "overrides_unavailable", 503)
        return cls._make(field or None for field in (subject, action, tier, note, caller, made_at))

    @property
    def effect(self) -> str:
        return " and ".join(filter(None, (self.tier, self.action)))

    @property
    def bars_the_site(self) -> bool:
        return self.action in ("block", "hide") and not self.subject.startswith(TIER_PREFIX)


def key_of(subject: str, caller: str | None) -> str:
    return f"{caller or ''} {subject}"
