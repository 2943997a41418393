"""The embedded judge's opinion of a page that was read."""

from sift.judges.embedded.features import extract
from sift.judges.embedded.model import LEARNED_TIERS, LinearModel
from sift.judges.embedded.page_features import page_features
from sift.judges.embedded.page_model import PageModel
from sift.judges.embedded.page_reasons import page_reason
from sift.judges.embedded.page_tier import page_tier
from sift.models.results import SearchResult
from sift.publishers.kinds import FAMILIES, publisher_kind
from sift.types import Tier

_PAPER = LEARNED_TIERS.index("peer_reviewed")
_SURE = 0.9
_EDITORS = ("a publisher", "an institution", "testing_lab", "nonprofit", "scholarly_publisher")


def judge_page(
    result: SearchResult, snippets: LinearModel, pages: PageModel
) -> tuple[Tier, float, str]:
    """The tier, its probability and the reason."""
    assert result.content and result.address
    evidence, features = result.content.evidence, extract(result)
    chances = snippets.chances(features)
    kind = publisher_kind(result.address.host)
    known = FAMILIES.get(kind, kind) in _EDITORS
    # The page model is skipped for PDFs, plain text and journals' papers: it saw too few.
    is_paper = known and chances[_PAPER] >= _SURE and not evidence.earns_commission
    if evidence.markup and not is_paper:
        chances = pages.chances(page_features(result, features), chances)
    tier, probability = page_tier(chances, evidence, known, pages.header.thresholds)
    return tier, probability, page_reason(tier, result)
