"""Everything that a request concluded. The reply and the observations are both views of it."""

from dataclasses import dataclass
from typing import Literal

from sift.models.items import Item
from sift.models.requests import Request
from sift.models.results import Listing
from sift.types import Aggregate, CheckStatus, Stats

HintTopic = Literal["safety", "cautions", "sources", "pages", "judges", "overrides", "search"]


@dataclass
class Outcome:
    request: Request
    listing: Listing
    fetched: list[Item]
    returned: list[Item]
    aggregate: Aggregate
    hints_by_topic: dict[HintTopic, list[str]]
    safety_check: CheckStatus
    retraction_check: CheckStatus | None
    overrides_applied: bool
    stats: Stats
    lost_observations: int = 0

    @property
    def hints(self) -> list[str]:
        return [hint for hints in self.hints_by_topic.values() for hint in hints]
