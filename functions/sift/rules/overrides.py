"""Finding the override that speaks for a result, and what it makes of the result."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sift.models.items import Item
from sift.models.overrides import ACTIONS, TIER_PREFIX, Override, key_of
from sift.models.verdicts import TRUSTED_TIERS, Decision
from sift.publishers.kinds import is_open_host
from sift.types import Signal
from sift.urls.address import Address, nearest_address, parents, parse_url
from sift.urls.links import unwrap

MAX_PATH_DEPTH = 20


class Overrides:
    """Entries stay as they were stored until one matches, so their number costs nothing."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        self._entries = entries

    def for_address(self, address: Address | None, caller: str) -> Override | None:
        """The longest host wins, then the longest path, then the caller's own."""
        if not (address and self._entries):
            return None
        found = filter(None, (self._get(subject, caller) for subject in _subjects(address)))
        return next((o for o in found if o.host == address.host or not spares_subdomains(o)), None)

    def bars(self, url: str, caller: str) -> bool:
        """Whether the operator blocks the URL's site, or that of a link that it wraps."""
        found = (self.for_address(parse_url(each), caller) for each in unwrap(url).urls)
        return any(override and override.bars_the_site for override in found)

    def apply_to_addresses(self, items: Sequence[Item], caller: str) -> None:
        for item in items:
            item.override = self._for_item(item, caller)

    def apply_to_tiers(self, items: Sequence[Item], caller: str) -> None:
        """After judging. A tier's override gives the action where no domain's has."""
        for item in items:
            own = item.override
            by_tier = self._get(TIER_PREFIX + item.verdict.tier, caller)
            for override in filter(None, (None if own and own.action else by_tier, own)):
                item.decision = _noted(item.decision, override)
            if by_tier and not (own and own.action):
                item.override = by_tier

    def _for_item(self, item: Item, caller: str) -> Override | None:
        if not item.result.address:  # a browser may still open it
            named = self.for_address(nearest_address(item.result.url), caller)
            return named._replace(tier=None) if named and named.bars_the_site else None
        own = self.for_address(item.subject.address, caller)
        if not self._entries or (own and own.action == "hide" and not item.link.is_hidden):
            return own
        # A wrapper that the operator bars is barred, wherever it leads.
        urls = [url for url in item.link.urls if item.link.is_hidden or url != item.subject.url]
        wrappers = [self.for_address(parse_url(url), caller) for url in urls]
        if not item.link.is_hidden:
            return next((o for o in wrappers if o and o.bars_the_site), own)
        # Anyone can name a site in a link's title, so that can lose trust but not gain it.
        found = [o._replace(tier=None) for o in (own, *wrappers) if o]
        strict = [o for o in found if o.action not in (None, "keep")]
        return max(strict, key=lambda override: ACTIONS.index(override.action), default=None)

    def _get(self, subject: str, caller: str) -> Override | None:
        for key in (key_of(subject, caller), key_of(subject, None)):
            if key in self._entries:
                return Override.from_stored(key, self._entries[key])
        return None


def _noted(decision: Decision, override: Override) -> Decision:
    kind = "action" if override.action else "tier"
    signal = Signal(origin="operator", type=kind, match=override.subject, weight=1)
    reason = override.note or decision.verdict.reason
    trusts_the_site = override.action == "keep" and not override.subject.startswith(TIER_PREFIX)
    return replace(
        decision,
        verdict=decision.verdict.model_copy(update={"reason": reason}),
        signals=[*decision.signals, signal],
        by_operator=decision.by_operator or trusts_the_site,
    )


def _subjects(address: Address) -> Iterator[str]:
    for host in parents(address.host):
        for depth in range(min(len(address.segments), MAX_PATH_DEPTH), -1, -1):
            yield "/".join((host, *address.segments[:depth]))


def spares_subdomains(override: Override) -> bool:
    """Trust in a host where anyone can publish is no trust in those who do."""
    trusts = override.action == "keep" or override.tier in (*TRUSTED_TIERS, "vendor_primary")
    return trusts and is_open_host(override.host)
