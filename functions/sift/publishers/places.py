"""The kinds of section that a URL can be in, such as a shop, a forum or paid posts."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path

from sift.text.sections import section_of_each
from sift.urls.address import Address

PAID_PLACES = frozenset({"sponsored", "contributor", "press_release", "commerce", "directory"})
_SEPARATORS = re.compile(r"[-_/+.]+")


def places(names: Iterable[str]) -> set[str]:
    """The kinds of place, as listed in places.txt, among these subdomains or path segments."""
    return {kind for name in names if (kind := _places().get(name))}


def places_in(address: Address) -> set[str]:
    return places([*address.subdomains, *address.segments])


def path_words(segments: Iterable[str]) -> str:
    return _SEPARATORS.sub(" ", " ".join(segments))


@functools.cache
def _places() -> dict[str, str]:
    return section_of_each(Path(__file__).with_name("places.txt").read_text("utf-8"))
