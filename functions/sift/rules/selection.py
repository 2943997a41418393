"""Which of the fetched results are returned."""

from collections.abc import Sequence

from sift.models.items import Item
from sift.models.requests import Selection


def select(items: Sequence[Item], wanted: Selection) -> tuple[list[Item], int]:
    """The results to return, and how many affiliates the profile left out."""
    if wanted.profile != "no_affiliate":
        return list(items[: wanted.limit]), 0
    ranked = sorted(items, key=_is_affiliate)
    return ranked[: wanted.limit], sum(map(_is_affiliate, ranked[wanted.limit :]))


def _is_affiliate(item: Item) -> bool:
    return item.verdict.tier == "affiliate"
