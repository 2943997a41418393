"""Finding the preset, if any, that speaks for a result."""

import functools
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from sift.judges.presets.buckets import BUCKETS, CONFIDENCE, Bucket
from sift.models.results import SearchResult
from sift.models.verdicts import TRUSTED_TIERS, Decision
from sift.publishers import wording
from sift.publishers.places import path_words, places
from sift.stores.refreshing import Refreshing
from sift.stores.store import Store
from sift.text.sections import section_of_each
from sift.types import Signal
from sift.urls.address import Address, is_institution, parents

CACHE_SECONDS = 60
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

    def decide(self, result: SearchResult) -> Decision | None:
        entry = self.entry_of(result)
        if entry is None or self.why_aside(entry, result):
            return None
        signal = Signal(
            origin="authoritative", type=entry.bucket, match=entry.pattern, weight=CONFIDENCE
        )
        verdict = BUCKETS[entry.bucket].verdict()
        return Decision(verdict, "preset", [signal], by_operator=entry.pattern in self.edits)

    def entry_of(self, result: SearchResult) -> Entry | None:
        address = result.address
        if address is None or is_institution(address.host):
            return None
        return self.entry_for(address.host, address.segments)

    def why_aside(self, entry: Entry, result: SearchResult) -> str | None:
        """Why the entry leaves this result to the judge, if it does."""
        assert result.address
        if (bucket := BUCKETS.get(entry.bucket)) is None:
            return "you removed it" if entry.pattern in self.edits else "this part is set apart"
        if result.content and result.content.evidence.paid_mark:
            return "the page is marked as paid for"
        return _doubt(bucket, _below(entry.pattern, result.address), result.title)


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


def _doubt(bucket: Bucket, rest: _Remainder, title: str) -> str | None:
    folders = rest.segments[:-1] if bucket.names_subjects else rest.segments
    subdomains = places(rest.labels) - _AT_HOME.get(bucket.tier, set())
    if sections := subdomains or places(folders) & bucket.leaves_paths:
        return f"the address is in a {min(sections).replace('_', ' ')} section"
    if bucket.names_subjects or bucket.tier not in TRUSTED_TIERS:
        return None
    words = f"{path_words(rest.segments)} {title}"
    if wording.sells_parasite_goods(words):
        return "the title or path names goods that hijacked sites sell"
    if bucket.tier != "independent_editorial":
        return None
    ranks = wording.is_buying_list(words) or wording.is_shopping_list(title)
    if ranks and not bucket.tests_products:
        return "the title or path suggests a buying list"
    return "the title or path suggests paid content" if wording.has_paid_label(words) else None


def preset_source(store: Store) -> Refreshing[Presets]:
    """The presets in force. If the store cannot be read, the shipped ones serve."""

    def read(_: Presets | None) -> Presets:
        stored = store.read_presets()
        unchanged = not stored.edits and stored.shipped in (None, shipped_text())
        return shipped_presets() if unchanged else Presets(*stored)

    return Refreshing("Stored presets", read, CACHE_SECONDS, shipped_presets)
