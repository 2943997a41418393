"""What SQLite and DynamoDB both provide. Every method raises `Fault` when the store fails."""

from collections.abc import Collection, Mapping
from typing import NamedTuple, Protocol

FORMAT_VERSION = 1


class StoredPresets(NamedTuple):
    shipped: str | None  # None where the package's own copy serves
    edits: dict[str, str]


class Store(Protocol):
    def read_verdicts(self, keys: Collection[str]) -> dict[str, str]:
        """The unexpired values, by key."""

    def write_verdicts(self, values: Mapping[str, str], expires_at: int) -> None: ...

    def clear_verdicts(self) -> int:
        """Deletes every cached verdict and nothing else. Returns how many there were."""

    def read_presets(self) -> StoredPresets: ...

    def edit_preset(self, pattern: str, bucket: str) -> None:
        """Sets the operator's entry for a pattern."""
