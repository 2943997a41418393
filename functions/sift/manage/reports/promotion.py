"""Which of the domains that the log puts forward may become presets."""

from typing import Any, NamedTuple

from sift.judges.presets.editing import why_not_a_preset
from sift.judges.presets.index import Presets
from sift.manage.reports.catalog import Answer


class Candidate(NamedTuple):
    domain: str
    bucket: str
    tier: str
    pages: int
    min_confidence: float


def candidates(answer: Answer, presets: Presets) -> list[Candidate]:
    """The domains that could be presets. One with an entry, even `step_aside`, is left out."""
    return [
        Candidate(row["domain"], _bucket(row), row["tier"], row["pages"], row["min_confidence"])
        for row in answer.records()
        if not presets.entry_for(row["domain"]) and not why_not_a_preset(row["domain"])
    ]


def _bucket(row: dict[str, Any]) -> str:
    return {
        "regulated_primary": "official",
        "peer_reviewed": "journal" if row["high_standards"] else "academic_preprint",
        "independent_editorial": "editorial" if row["high_standards"] else "edited_reference",
        "vendor_primary": "vendor_site" if row["sells"] else "reference_docs",
        "ugc": "ugc_community",
    }[row["tier"]]
