"""The parts of a site that its publisher's record does not speak for."""

import re

from sift.publishers.kinds import publisher_kind
from sift.publishers.places import places
from sift.publishers.records import SATIRE, record_of
from sift.types import Tier
from sift.urls.address import Address, is_institution

# A library's proxy, or an archive that sift does not know.
_COPY = re.compile(r"^[^/]*\.(ez|lib)?proxy\d*\.|/https?:/")
_FORUMS = frozenset({"forum", "forums", "discussion", "discussions"})
_PRESS = ("newsroom", "consumer_magazine", "trade_press", "testing_lab")
# Servers that publish a paper before anyone has reviewed it, and the DOIs that they give.
_PREPRINT = (
    r"([\w-]+\.)*(\w*rxiv\.(org|com)|ssrn\.com|researchsquare\.com|preprints\.(org|scielo\.org)"
    r"|essopenarchive\.org|eprint\.iacr\.org|docs\.iza\.org|optimization-online\.org|alphaxiv\.org"
    r"|openreview\.net|osf\.io/preprints"
    r"|nber\.org/(papers|system/files/working_papers)|europepmc\.org/article/ppr"
    r"|doi\.org/10\.(48550|2139|21203|20944|26434|31219|31234|36227|3386|1101/[\d.]+(v\d+)?))(/|$)"
)


def is_lent(address: Address, tier: Tier) -> bool:
    """Whether the publisher rents this part out, lends it to other people's views, or copies it."""
    lent = {"sponsored", "contributor", "comment"}
    if tier == "independent_editorial" and not is_institution(address.host):
        lent.add("opinion")  # a court's opinions are its own
    return bool(
        places(_folders(address)) & lent
        or _FORUMS.intersection(_folders(address))
        or (address.path.startswith("/~") and tier != "peer_reviewed")
        or _COPY.search(f"{address.host}{address.path}")
    )


def is_satire(address: Address) -> bool:
    in_section = "satire" in places(_folders(address)) and publisher_kind(address.host) in _PRESS
    return in_section or record_of(address.host) == SATIRE


def is_preprint(address: Address) -> bool:
    return bool(re.match(_PREPRINT, "/".join((address.host, *address.segments))))


def _folders(address: Address) -> list[str]:
    """The last segment is left out, because it names the page's subject."""
    return [*address.subdomains, *address.segments[:-1]]
