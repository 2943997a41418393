"""The embedded judge's opinion of a page that was read."""

from sift.judges.embedded.features import extract
from sift.judges.embedded.model import LinearModel
from sift.judges.embedded.page_features import page_features
from sift.judges.embedded.page_model import PageModel
from sift.judges.embedded.page_reasons import page_reason
from sift.judges.embedded.page_tier import page_tier
from sift.models.results import Result
from sift.models.verdicts import Tier
from sift.publishers.kinds import FAMILIES, publisher_kind

_EDITORS = ("a publisher", "an institution", "testing_lab", "nonprofit", "scholarly_publisher")


def judge_page(result: Result, snippets: LinearModel, pages: PageModel) -> tuple[Tier, float, str]:
    """The tier, its probability and the reason."""
    assert result.content and result.address
    evidence, features = result.content.evidence, extract(result)
    chances = snippets.chances(features)
    if evidence.markup:  # the page model knows only HTML
        chances = pages.chances(page_features(result, features), chances)
    kind = publisher_kind(result.address.host)
    known = FAMILIES.get(kind, kind) in _EDITORS
    tier, probability = page_tier(chances, evidence, known, pages.header.thresholds)
    return tier, probability, page_reason(tier, evidence, result.address)
