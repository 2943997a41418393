"""The publishers that sift vouches for, and those that it cautions about.

To be vouched for, a publisher must be known for a record of accuracy. Being well known is not
enough, and being absent from these lists says nothing against anyone.
"""

import functools
from pathlib import Path

from sift.text.sections import section_of_each
from sift.urls.address import is_institution, parents, site_of

ACCURATE = frozenset(
    "newsroom local_news fact_checker magazine trade_press testing_lab reference nonprofit journal"
    " court agency university".split()
)
SATIRE, STATE_CONTROLLED = "satire", "state_controlled"
OPEN_TO_UPLOADS = "open_to_uploads"  # under a name that is vouched for, but anyone can publish


@functools.lru_cache(maxsize=1024)
def record_of(host: str) -> str | None:
    """The section of the longest entry that covers the host, within the host's own site."""
    site, records = site_of(host), _records()
    return next((records[d] for d in parents(host) if len(d) >= len(site) and d in records), None)


def is_vouched_for(host: str) -> bool:
    record = record_of(host)
    return record in ACCURATE if record else is_institution(host)


@functools.cache
def _records() -> dict[str, str]:
    files = sorted(Path(__file__).with_name("lists").glob("*.txt"))
    return section_of_each("\n".join(file.read_text("utf-8") for file in files))
