"""Which cautions a result gets."""

from sift.models.cautions import CautionCode
from sift.models.items import Item
from sift.models.verdicts import TRUSTED_TIERS
from sift.publishers.kinds import UNFAMILIAR, publisher_kind


def cautions(item: Item) -> list[CautionCode]:
    content, address = item.subject.content, item.subject.address
    if content is None or address is None:
        return []
    known = item.decision.decided_by == "preset" or publisher_kind(address.host) != UNFAMILIAR
    applies: dict[CautionCode, bool] = {
        "unverified_publisher": item.verdict.tier in TRUSTED_TIERS and not known,
        "advertisement": content.evidence.paid_mark,
    }
    return [code for code, holds in applies.items() if holds]
