"""What kind of publisher a well-known domain is. It is a feature, and never a verdict."""

import functools
from pathlib import Path

from sift.parsing.sections import section_of_each
from sift.parsing.urls import is_academic, is_government, parents

UNFAMILIAR = "unfamiliar_site"
# Kinds that behave alike, so that what is learnt of one holds for the others.
FAMILIES = {
    kind: family
    for family, kinds in {
        "a publisher": "newsroom trade_press consumer_magazine reference_work",
        "a company": "software_company brand retailer service_company consultancy online_tool",
        "a referral site": "comparison_site review_site coupon_site",
        "an institution": "government_host academic_host university public_body",
    }.items()
    for kind in kinds.split()
}


@functools.lru_cache(maxsize=1024)
def publisher_kind(host: str) -> str:
    if is_government(host):
        return "government_host"
    if is_academic(host):
        return "academic_host"
    kinds = _kinds()
    return next((kinds[domain] for domain in parents(host) if domain in kinds), UNFAMILIAR)


@functools.cache
def _kinds() -> dict[str, str]:
    return section_of_each(Path(__file__).with_name("kinds.txt").read_text("utf-8"))
