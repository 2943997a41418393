"""Everything that a request finds. The reply and the observations are both views of it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from sift.models.items import Item
from sift.models.requests import Request
from sift.models.results import Listing
from sift.types import Aggregate, CheckedClaim, CheckStatus, Stats

HintTopic = Literal["safety", "cautions", "sources", "pages", "judges", "search", "claims"]


@dataclass
class Outcome:
    """The last four fields are set when the request is concluded."""

    request: Request
    listing: Listing
    fetched: list[Item]
    hidden: int = 0
    claims: list[CheckedClaim] = field(default_factory=list)
    safety_check: CheckStatus = "disabled"
    retraction_check: CheckStatus | None = None
    lost_observations: int = 0
    unjudged_claims: int = 0  # those on which the LLM failed, or that its cap kept back
    engine_calls: int = 0  # those that this request paid for
    efforts: list[str] = field(default_factory=list)  # hints on what being thorough came to
    returned: list[Item] = field(init=False)
    aggregate: Aggregate = field(init=False)
    hints_by_topic: dict[HintTopic, list[str]] = field(init=False)
    stats: Stats = field(init=False)

    def __post_init__(self) -> None:
        self.noun = self.request.noun

    @property
    def hints(self) -> list[str]:
        return [hint for hints in self.hints_by_topic.values() for hint in hints]

    @property
    def of_all(self) -> str:
        """How a hint ends a count, as in "3 of 10 fetched results"."""
        return f"of {len(self.fetched)} {self.noun}"

    def without_hidden(self, items: list[Item]) -> list[Item]:
        """Only a search loses results. The caller's own all come back, the hidden ones blocked."""
        shown = [i for i in items if not (i.is_hidden and self.request.selection.may_hide)]
        self.hidden += len(items) - len(shown)
        return shown


def gravest(*statuses: CheckStatus | None) -> Any:
    """A check that failed for any part has failed for the whole."""
    return max(statuses, key=[None, "ok", "disabled", "failed"].index)
