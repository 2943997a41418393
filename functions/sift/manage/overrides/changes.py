"""Changing the stored overrides, in ways that can be undone."""

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sift.errors import InputError
from sift.models.overrides import Override, key_of
from sift.stores.overrides import ANYTHING, OverrideStore, Values


class Change(NamedTuple):
    before: Values
    after: Values

    @property
    def replaced(self) -> list[Override]:
        return [Override.from_stored(key, value) for key, value in self.before.items() if value]


def save(store: OverrideStore, overrides: Iterable[Override], seen: Values = ANYTHING) -> Change:
    """One that is already in force keeps its date. `seen` is what the operator was shown."""
    stored, now = store.read().entries, time.strftime("%FT%TZ", time.gmtime(time.time()))
    put = {
        key: override._replace(made_at=now).value
        for key, override in {override.key: override for override in overrides}.items()
        if not is_in_force(override, stored)
    }
    store.edit(put, expected=seen)
    return Change({key: stored.get(key) for key in put}, put)


def is_in_force(override: Override, stored: Mapping[str, str]) -> bool:
    value = stored.get(override.key)
    return bool(
        value and Override.from_stored(override.key, value)._replace(made_at=None) == override
    )


def remove(
    store: OverrideStore, subject: str, caller: str | None, seen: Values = ANYTHING
) -> Change:
    if not (value := store.read().entries.get(key := key_of(subject, caller))):
        raise InputError(
            f"There is no override on {subject} for {caller or 'everyone'}."
            " See `sift overrides list`."
        )
    store.edit({}, [key], seen)
    return Change({key: value}, {key: None})


def undo(store: OverrideStore, change: Change) -> None:
    """Raises `Conflict` if that would also undo someone's later edit."""
    put = {key: value for key, value in change.before.items() if value}
    store.edit(put, change.before.keys() - put.keys(), change.after)
