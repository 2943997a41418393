"""A request's results as they pass down the pipeline, with what was found about them as a whole."""

from dataclasses import dataclass

from sift.models.items import Item
from sift.models.requests import Request
from sift.models.results import Listing
from sift.types import CheckStatus


@dataclass
class Batch:
    request: Request
    listing: Listing
    items: list[Item]
    overrides_applied: bool
    hidden: int = 0
    safety_check: CheckStatus = "disabled"
    retraction_check: CheckStatus | None = None

    @property
    def of_all(self) -> str:
        """How a hint ends a count, as in "3 of 10 fetched results"."""
        return f"of {len(self.items)} {self.request.noun}"

    def drop_hidden(self) -> None:
        """Only a search loses results. The caller's own all come back, the hidden ones blocked."""
        if self.request.selection.may_hide:
            shown = [item for item in self.items if not item.is_hidden]
            self.hidden += len(self.items) - len(shown)
            self.items = shown
