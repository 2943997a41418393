"""Where overrides are kept. They are read whole, and changed all at once or not at all."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple, NoReturn, Protocol

from sift.errors import InputError, SiftError
from sift.stores.refreshing import Refreshing

CACHE_SECONDS = 30
MAX_OVERRIDES = 200_000  # every process holds them all, and reads them within its first request

Values = Mapping[str, str | None]  # by key. None where there is no override
ANYTHING: Values = {}


class StoredOverrides(NamedTuple):
    version: str | None  # changes with every edit, and is None before the first
    entries: dict[str, str]


class OverrideStore(Protocol):
    """Each method raises `Fault` when the store fails."""

    def read(self, known: StoredOverrides | None = None) -> StoredOverrides:
        """Returns `known` itself, cheaply, if nothing has changed since it was read."""

    def edit(
        self, put: Mapping[str, str], delete: Collection[str] = (), expected: Values = ANYTHING
    ) -> None:
        """Changes nothing, and raises `Conflict`, unless the `expected` values are still stored."""


class Conflict(InputError):
    def __init__(self) -> None:
        message = "Someone else has changed this override meanwhile, so nothing was changed."
        super().__init__(message, status=409)


def refuse_if_changed(expected: Values, stored: Callable[[str], str | None]) -> None:
    if any(stored(key) != value for key, value in expected.items()):
        raise Conflict


def refuse_too_many(before: int, after: int) -> None:
    """A store that is already past the limit can still be corrected, or made smaller."""
    if after > max(before, MAX_OVERRIDES):
        raise InputError(
            f"That would make {after:,} overrides, and the limit is {MAX_OVERRIDES:,}."
            " Nothing was changed."
        )


def override_source(store: OverrideStore, wait_seconds: float) -> Refreshing[StoredOverrides]:
    """The last copy serves while the store is down. With none, a blocked site could be kept."""

    def refuse() -> NoReturn:
        message = "The operator's overrides cannot be read, so nothing was judged. See sift's log."
        raise SiftError(message, "overrides_unavailable", 503)

    return Refreshing("The overrides", store.read, CACHE_SECONDS, refuse, wait_seconds)
