"""Which of the fetched results are returned."""

from collections.abc import Sequence

from sift.models.items import Item
from sift.models.requests import Selection


def select(items: Sequence[Item], wanted: Selection) -> tuple[list[Item], int]:
    """The results to return, and how many affiliates the profile displaced."""
    if wanted.skip_blocked:
        items = [item for item in items if item.action != "block"]
    if wanted.blocked_last:
        items = sorted(items, key=_is_blocked)
    if wanted.profile != "no_affiliate":
        return list(items[: wanted.limit]), 0
    ranked = sorted(items, key=lambda i: (wanted.blocked_last and _is_blocked(i), _is_affiliate(i)))
    kept = {item.rank for item in ranked[: wanted.limit]}
    return ranked[: wanted.limit], sum(item.rank not in kept for item in items[: wanted.limit])


def _is_blocked(item: Item) -> bool:
    return item.action == "block"


def _is_affiliate(item: Item) -> bool:
    return item.verdict.tier == "affiliate"
