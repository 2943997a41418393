"""What kind of publisher a well-known domain is. It is a feature, and never a verdict."""

import bisect
import functools
from pathlib import Path

from sift.publishers.records import record_of
from sift.text.sections import read_sections
from sift.urls.address import is_academic, is_government, is_institution, is_public_suffix, parents
from sift.urls.suffixes import suffixes_for

UNFAMILIAR = "unfamiliar_site"
_HELP_DESKS = ("zendesk.com", "freshdesk.com", "atlassian.net", "sharepoint.com", "gitbook.io")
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
_BY_RECORD: dict[str | None, str] = {
    record: kind
    for kind, records in {
        "newsroom": "newsroom local_news fact_checker satire state_controlled",
        "consumer_magazine": "magazine",
        "trade_press": "trade_press",
        "testing_lab": "testing_lab",
        "reference_work": "reference",
        "nonprofit": "nonprofit",
        "scholarly_publisher": "journal",
        "public_body": "court agency",
        "university": "university",
    }.items()
    for record in records.split()
}


@functools.lru_cache(maxsize=1024)
def publisher_kind(host: str) -> str:
    if is_government(host):
        return "government_host"
    if is_academic(host) and record_of(host) not in ("reference", "journal"):
        return "academic_host"
    listed = next(filter(None, map(_listed_kind, parents(host))), UNFAMILIAR)
    # A record has had more care than this list, but need not say that a magazine runs a lab.
    return listed if listed == "testing_lab" else _BY_RECORD.get(record_of(host), listed)


def _listed_kind(domain: str) -> str | None:
    for kind, domains in reversed(_kinds().items()):
        place = bisect.bisect_left(domains, domain)
        if domain in domains[place : place + 1]:
            return kind
    return None


@functools.cache
def _kinds() -> dict[str, list[str]]:
    """Sorted lists, because a table of every domain would add to each cold start."""
    sections = read_sections(Path(__file__).with_name("kinds.txt").read_text("utf-8"))
    return {kind: sorted(domains) for kind, domains in sections.items()}


def is_open_host(host: str) -> bool:
    """Whether anyone can have a subdomain of it, as with tumblr.com."""
    is_rented = is_public_suffix(host) and not suffixes_for(host, only_icann=True).is_public(host)
    return (
        (is_rented and not is_institution(host))
        or _listed_kind(host) == "blog_host"
        or host in _HELP_DESKS
    )
