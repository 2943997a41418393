"""Cautions: reasons for care that leave a result's tier alone."""

from typing import Literal

CautionCode = Literal["unverified_publisher", "advertisement"]

NOTES: dict[CautionCode, str] = {
    "unverified_publisher": "sift cannot vouch for this publisher.",
    "advertisement": "This is a paid placement, or is marked as paid for.",
}
