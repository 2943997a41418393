"""Which of the fetched results are returned."""

from collections.abc import Sequence

from sift.models.items import Item
from sift.models.requests import Selection


def select(items: Sequence[Item], wanted: Selection) -> tuple[list[Item], int]:
    """The results to return, and how many affiliates the profile displaced."""
    if wanted.skip_blocked:
        items = [item for item in items if item.action != "block"]
    as_found = items[: wanted.limit]
    if wanted.profile == "no_affiliate":
        items = sorted(items, key=_is_affiliate)
    kept = {item.rank for item in items[: wanted.limit]}
    if wanted.best_first:
        items = _with_a_dependable_one(sorted(items, key=_is_blocked), wanted.limit or len(items))
    return list(items[: wanted.limit]), sum(item.rank not in kept for item in as_found)


def _with_a_dependable_one(items: list[Item], limit: int) -> list[Item]:
    """If all that are dependable would be cut, they take up to half of the places, at the end."""
    if any(item.is_dependable for item in items[:limit]):
        return items
    dependable = [item for item in items if item.is_dependable][: (limit + 1) // 2]
    return [*items[: limit - len(dependable)], *dependable]


def _is_blocked(item: Item) -> bool:
    return item.action == "block"


def _is_affiliate(item: Item) -> bool:
    return item.verdict.tier == "affiliate"
