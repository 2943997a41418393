"""Finding the preset, if any, that speaks for a result."""

import functools
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from sift.judges.presets.buckets import BUCKETS, CONFIDENCE, Bucket
from sift.models.results import Result
from sift.models.verdicts import TRUSTED_TIERS, Decision, Signal
from sift.parsing.sections import section_of_each
from sift.parsing.urls import Address, is_institution, parents
from sift.publishers import wording
from sift.publishers.places import path_words, places

# Kinds of subdomain that do not change what a tier's pages are.
_AT_HOME = {"ugc": {"forum"}, "vendor_primary": {"documentation", "corporate"}}


class Entry(NamedTuple):
    pattern: str
    bucket: str


@functools.cache
def shipped_text() -> str:
    return Path(__file__).with_name("shipped.txt").read_text("utf-8")


class Presets:
    def __init__(self, shipped: str | None = None, edits: Mapping[str, str] | None = None) -> None:
        """`edits` are the operator's: a bucket for an addition, `step_aside` for a removal."""
        self.edits = dict(edits or {})
        self.entries = section_of_each(shipped or shipped_text()) | self.edits
        self._by_host: dict[str, list[str]] = {}
        for pattern in self.entries:
            self._by_host.setdefault(pattern.partition("/")[0], []).append(pattern)

    def entry_for(self, host: str, segments: tuple[str, ...] = ()) -> Entry | None:
        """The most specific entry: the longest host, then the longest path."""
        for domain in parents(host):
            if matches := [p for p in self._by_host.get(domain, ()) if _covers(p, segments)]:
                pattern = max(matches, key=lambda p: (p.count("/"), -p.count("*")))
                return Entry(pattern, self.entries[pattern])
        return None

    def decide(self, result: Result) -> Decision | None:
        address = result.address
        if address is None or is_institution(address.host):
            return None
        entry = self.entry_for(address.host, address.segments)
        if entry is None or (bucket := BUCKETS.get(entry.bucket)) is None:
            return None
        if _steps_aside(bucket, _below(entry.pattern, address), result.title):
            return None
        if result.content and result.content.evidence.paid_mark:
            return None
        signal = Signal(
            origin="authoritative", type=entry.bucket, match=entry.pattern, weight=CONFIDENCE
        )
        return Decision(bucket.verdict(), "preset", [signal], entry.pattern in self.edits)


@functools.cache
def shipped_presets() -> Presets:
    return Presets()


def _covers(pattern: str, segments: tuple[str, ...]) -> bool:
    wanted = pattern.split("/")[1:]
    return len(wanted) <= len(segments) and all(
        fnmatchcase(segment, part) for part, segment in zip(wanted, segments, strict=False)
    )


class _Remainder(NamedTuple):
    """The part of a URL that the entry does not name. What it does name, it vouches for."""

    labels: list[str]
    segments: tuple[str, ...]


def _below(pattern: str, address: Address) -> _Remainder:
    host, *path = pattern.split("/")
    return _Remainder(address.host.removesuffix(host).split("."), address.segments[len(path) :])


def _steps_aside(bucket: Bucket, rest: _Remainder, title: str) -> bool:
    if places(rest.labels) - _AT_HOME.get(bucket.tier, set()):
        return True
    folders = rest.segments[:-1] if bucket.names_subjects else rest.segments
    if places(folders) & bucket.leaves_paths:
        return True
    if bucket.names_subjects or bucket.tier not in TRUSTED_TIERS:
        return False
    words = f"{path_words(rest.segments)} {title}"
    if bucket.tier != "independent_editorial":
        return wording.sells_parasite_goods(words)
    ranks_untested = not bucket.tests_products and (
        wording.is_buying_list(words) or wording.is_shopping_list(title)
    )
    return ranks_untested or wording.sells_parasite_goods(words) or wording.has_paid_label(words)
