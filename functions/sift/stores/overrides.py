"""Where overrides are kept. They are read whole, and changed all at once or not at all."""

from collections.abc import Collection, Mapping
from typing import NamedTuple, Protocol


class StoredOverrides(NamedTuple):
    version: str | None  # changes with every edit, and is None before the first
    entries: dict[str, str]


class OverrideStore(Protocol):
    """Each method raises `Fault` when the store fails."""

    def read(self, known: StoredOverrides | None = None) -> StoredOverrides:
        """Returns `known` itself, cheaply, if nothing has changed since it was read."""

    def edit(self, put: Mapping[str, str], delete: Collection[str] = ()) -> None: ...
