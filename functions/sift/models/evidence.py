"""What a page shows about who published it and why."""

from dataclasses import dataclass
from typing import NamedTuple


class Observation(NamedTuple):
    """One thing that was seen. The phrase is sift's own wording, and quotes no page text."""

    kind: str
    phrase: str


@dataclass(frozen=True)
class Evidence:
    paid_mark: bool = False
    doi: str | None = None

    def observations(self) -> list[Observation]:
        return [Observation("paid_content", "Marked as paid content")] * self.paid_mark
