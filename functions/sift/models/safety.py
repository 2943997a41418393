"""What the safety check says."""

from typing import Literal

from sift.models.base import Model

Threat = Literal["MALWARE", "SOCIAL_ENGINEERING", "UNWANTED_SOFTWARE"]
SafetyCheck = Literal["ok", "failed", "disabled"]


class SafetyFlag(Model):
    threat: Threat
    source: Literal["gsb", "web_risk"]
    warning: str
    learn_more_url: str
    advisory: str
    advisory_url: str
