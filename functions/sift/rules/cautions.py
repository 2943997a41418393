"""Which cautions a result gets."""

import re

from sift.models.cautions import CautionCode
from sift.models.items import Item
from sift.models.safety import SafetyCheck
from sift.models.verdicts import TRUSTED_TIERS, Decision, Tier
from sift.publishers.places import places
from sift.publishers.records import SATIRE, STATE_CONTROLLED, is_vouched_for, record_of
from sift.urls.address import Address, parse_url

# A library's proxy, or an archive that sift does not know.
_COPY = re.compile(r"^[^/]*\.(ez|lib)?proxy\d*\.|/https?:/")


def cautions(item: Item, check: SafetyCheck = "disabled") -> list[CautionCode]:
    """The gravest first."""
    content, address = item.subject.content, item.subject.address
    record = address and record_of(address.host)
    applies: dict[CautionCode, object] = {
        "retracted": item.notice == "retracted",
        "concern": item.notice == "concern",
        "satire": record == SATIRE,
        "state_controlled": record == STATE_CONTROLLED,
        "advertisement": item.link.is_advertisement or (content and content.evidence.paid_mark),
        "hidden_instructions": item.result.hides_instructions or item.subject.hides_instructions,
        "hidden_destination": item.link.is_hidden,
        "unverified_publisher": is_unverified(item.decision, address),
        "not_checked": check == "ok" and not (item.result.address or parse_url(item.result.url)),
    }
    return [code for code, holds in applies.items() if holds]


def is_unverified(decision: Decision, address: Address | None) -> bool:
    """Whether a trusted tier rests on appearance alone."""
    if decision.verdict.tier not in TRUSTED_TIERS or decision.by_operator or address is None:
        return False
    return not is_vouched_for(address.host) or (
        decision.decided_by != "preset" and _is_lent(address, decision.verdict.tier)
    )


def _is_lent(address: Address, tier: Tier) -> bool:
    """A publisher's record does not reach what it rents out, lends to people or copies."""
    sections = places([*address.subdomains, *address.segments[:-1]])
    is_personal = address.path.startswith("/~") and tier != "peer_reviewed"
    is_copy = _COPY.search(f"{address.host}{address.path}")
    return bool(sections & {"sponsored", "contributor"} or is_personal or is_copy)
