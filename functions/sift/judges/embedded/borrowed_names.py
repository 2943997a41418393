"""Pages that borrow a good name: paid or hijacked ones, and `nih.gov.pillshop.example`."""

import re
from dataclasses import replace

from sift.judges.presets.buckets import STEP_ASIDE
from sift.judges.presets.index import shipped_presets
from sift.models.results import SearchResult
from sift.publishers import wording
from sift.publishers.kinds import FAMILIES, UNFAMILIAR, publisher_kind
from sift.publishers.places import PAID_PLACES, path_words, places_in
from sift.publishers.records import is_vouched_for
from sift.urls.address import Address

_LABEL = re.compile(r"[a-z0-9]+")
_DOTTED = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+|[a-z0-9_-]+[_-](gov|edu|org|com)")
_MAX_LABELS = 10
_NOT_SHOPS = (
    "government_host academic_host university public_body nonprofit newsroom trade_press".split()
)


def is_set_aside(address: Address) -> bool:
    """Whether this is a publisher's own named studio or shop, such as reuters.com/plus."""
    entry = shipped_presets().entry_for(address.host, address.segments)
    return entry is not None and entry.bucket == STEP_ASIDE


def in_paid_section(address: Address, of_a_publisher: bool) -> bool:
    """Whether the page is sponsored or contributed. On a publisher, /shop/ and the like count."""
    paid = PAID_PLACES if of_a_publisher else {"sponsored", "contributor"}
    return bool(places_in(address) & paid) or is_set_aside(address)


def is_mismatch(result: SearchResult) -> bool:
    """Whether an institution or newsroom is offering what hijacked sites are made to sell."""
    assert result.address
    kind = publisher_kind(result.address.host)
    return kind in _NOT_SHOPS and wording.sells_parasite_goods(_headline(result))


def needs_the_llm(result: SearchResult) -> bool:
    """Whether the page looks sponsored or hijacked, in which case the cascade asks the LLM."""
    assert result.address
    kind, headline = publisher_kind(result.address.host), _headline(result)
    text = f"{headline} {result.description[:500]}"
    return (
        bool(result.content and result.content.evidence.paid_mark)
        or in_paid_section(result.address, FAMILIES.get(kind) == "a publisher")
        or wording.sells_parasite_goods(text)
        or wording.has_paid_label(text)
        or (
            kind in _NOT_SHOPS
            and (wording.is_buying_list(headline) or wording.makes_a_sales_pitch(text))
        )
    )


def _headline(result: SearchResult) -> str:
    assert result.address
    return f"{result.title} {path_words(result.address.segments)}"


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
