"""Cautions: reasons for care that leave a result's tier alone."""

from typing import Literal

CautionCode = Literal[
    "retracted",
    "concern",
    "satire",
    "state_controlled",
    "advertisement",
    "hidden_instructions",
    "hidden_destination",
    "unverified_publisher",
    "not_checked",
]

NOTES: dict[CautionCode, str] = {
    "retracted": "This paper has been retracted.",
    "concern": "This paper has an expression of concern.",
    "satire": "This publisher says that it is satire.",
    "state_controlled": "A government directs this publisher's reporting.",
    "advertisement": "This is a paid placement, or is marked as paid for.",
    "hidden_instructions": "This result hides text that addresses an AI.",
    "hidden_destination": "This link redirects, and its target is not known.",
    "unverified_publisher": "sift cannot vouch for this publisher.",
    "not_checked": "This URL could not be sent for a safety check.",
}
