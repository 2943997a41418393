"""When a snippet's likeliest tier is withheld, so that the result is tagged as `unknown`.

The reason never names the guess, which an agent would repeat as fact.
"""

import re

from sift.judges.embedded.borrowed_names import needs_the_llm
from sift.judges.embedded.model import Header, Prediction
from sift.judges.embedded.reasons import UNSURE
from sift.judges.embedded.words import Text
from sift.models.results import SearchResult
from sift.models.verdicts import BLOCKED_TIERS
from sift.publishers import wording
from sift.publishers.kinds import FAMILIES, UNFAMILIAR, publisher_kind
from sift.publishers.places import path_words, places_in
from sift.publishers.records import is_vouched_for, record_of
from sift.types import Tier

_MAY_EARN = "Unsure whether this page earns from what it recommends"
_REFERRAL_NAME = re.compile(
    r"best|top|review|compar|pick|deal|coupon|promo|rank|rated|advis|guide|finder|test|vergleich"
)
_SURE_OF_A_STRANGER = 0.95
TESTED_CONFIDENCE = (
    0.6  # a list that the model took for an affiliate's, from a publisher that tests
)
_LIKELY_TRUSTED = 0.5
_OFFERS = (
    r"\b(deals?|coupons?|codes?|sales?|discounts?|black friday|prime day|gifts?|vpns?)\b|% off"
)


def why_withheld(result: SearchResult, prediction: Prediction, header: Header) -> str | None:
    needed = header.thresholds
    tier, confidence = prediction.tier, round(prediction.probability, 2)
    assert result.address
    is_doubtful = confidence < needed.stranger and publisher_kind(result.address.host) == UNFAMILIAR
    if tier in BLOCKED_TIERS:
        unproven = not header.blocks_on_wording_alone and _lacks_evidence(result, tier, confidence)
        if confidence < needed.block or unproven:
            return _MAY_EARN if tier == "affiliate" else UNSURE
    elif confidence < needed.answer:
        return UNSURE
    elif tier in ("vendor_primary", "ugc") and (prediction.junk >= needed.junk or is_doubtful):
        return UNSURE  # these tiers are kept, so junk mistaken for them would get no tag
    elif tier == "independent_editorial" and _is_untested_list(result):
        return _MAY_EARN
    elif tier == "independent_editorial" and _is_bare_academic_address(result):
        return UNSURE
    return None


def _is_bare_academic_address(result: SearchResult) -> bool:
    """Whether this is a university URL with no title. It could be a paper or a student's blog."""
    assert result.address
    return not result.title and publisher_kind(result.address.host) == "academic_host"


def _lacks_evidence(result: SearchResult, tier: Tier, confidence: float) -> bool:
    """Whether wording alone suggests the block. A vendor's own list reads like an affiliate's."""
    address = result.address
    assert address
    kind, title = publisher_kind(address.host), Text.of(result.title[:200])
    themes = {*title.themes(), *Text.of(path_words(address.segments)[:200]).themes()}
    if tier == "content_farm":
        return "calculator" in themes
    if FAMILIES.get(kind) == "a company" or kind == "personal_site":
        return True
    if kind != UNFAMILIAR or _REFERRAL_NAME.search(address.site.partition(".")[0]):
        return False
    in_blog = "blog" in places_in(address)
    could_be_own = in_blog or bool(themes & {"software", "outings", "personal", "calculator"})
    return could_be_own or confidence < _SURE_OF_A_STRANGER


def _is_untested_list(result: SearchResult) -> bool:
    assert result.address
    tests = publisher_kind(result.address.host) == "testing_lab"
    return not tests and wording.is_shopping_list(result.title)


def by_record(result: SearchResult, prediction: Prediction) -> Tier | None:
    """On a site that sift vouches for, doubt about which trusted tier it is withholds nothing."""
    assert result.address
    if not is_vouched_for(result.address.host) or needs_the_llm(result):
        return None
    if _is_untested_list(result) or _is_bare_academic_address(result):
        return None
    if sum(prediction.trusted.values()) >= _LIKELY_TRUSTED or is_tested_list(result):
        return max(prediction.trusted, key=prediction.trusted.__getitem__)
    return None


def is_tested_list(result: SearchResult) -> bool:
    """A list of picks from a publisher that tests them, but not its page of deals or coupons."""
    assert result.address
    words = f"{result.title} {path_words(result.address.segments)}"
    is_tester = record_of(result.address.host) == "testing_lab"
    return is_tester and not needs_the_llm(result) and not re.search(_OFFERS, words.lower())
