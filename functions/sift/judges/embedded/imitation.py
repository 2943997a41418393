"""Parts of an address that spell another site's host, as in `nih.gov.pillshop.example`."""

import re
from dataclasses import replace

from sift.publishers.kinds import UNFAMILIAR, publisher_kind
from sift.publishers.records import is_vouched_for
from sift.urls.address import Address

_LABEL = re.compile(r"[a-z0-9]+")
_DOTTED = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+|[a-z0-9_-]+[_-](gov|edu|org|com)")
_MAX_LABELS = 10


def imitates_a_host(address: Address) -> bool:
    """Whether the subdomains spell a known host. A university's library proxy is exempt."""
    return _spells_a_host(".".join(address.subdomains)) and not is_vouched_for(address.host)


def without_imitations(address: Address) -> Address:
    if imitates_a_host(address):
        address = replace(address, host=address.site)
    borrowed = {s for s in address.segments[:8] if _DOTTED.fullmatch(s[:80]) and _spells_a_host(s)}
    if not borrowed:
        return address
    path = "/".join(part for part in address.path.split("/") if part.lower() not in borrowed)
    segments = tuple(segment for segment in address.segments if segment not in borrowed)
    return replace(address, path=path or "/", segments=segments)


def _spells_a_host(text: str) -> bool:
    labels = _LABEL.findall(text)[-_MAX_LABELS:]
    hosts = (".".join(labels[:end]) for end in range(2, len(labels) + 1))
    return any(publisher_kind(host) != UNFAMILIAR for host in hosts)
