import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sift.models.verdicts import TIERS, TRUSTED_TIERS, Verdict
from sift.rules.weight import authoritative_weight
from tests.fakes.brave import result
from tests.fakes.llm import verdict
from tests.support import actions, classify

BEST_FIRST = [TIERS[i] for i in (0, 1, 2, 3, 7, 4, 5, 6)]
MARKETING, EDITORIAL = "vendor_content_marketing", "independent_editorial"


def pages(*tiers):
    """The trusted tiers are under a restricted suffix, so that sift vouches for them."""
    hosts = (
        f"{t}.site{n}.{'gov' if t in TRUSTED_TIERS else 'example'}" for n, t in enumerate(tiers)
    )
    return [result(f"https://{host}/") for host in hosts]


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("lenient", "keep keep keep keep tag tag tag keep tag tag block"),
        ("standard", "keep keep keep keep tag block block keep tag tag block"),
        ("strict", "keep keep keep keep block block block tag tag block block"),
    ],
)
def test_policy(llm, policy, expected):
    llm.google.listed["bbc.com/"] = [1]
    mismatch = result("https://vendor_primary.a.example/mismatch")
    page = [*pages(*TIERS), mismatch, result("https://www.bbc.com/news/1")]
    assert actions(classify(page, safety=policy)) == expected.split()


def test_strict_tags_what_was_not_checked_for_safety():
    page = [result("https://www.bbc.com/news/1")]
    assert actions(classify(page, safety="strict")) == ["tag"]
    assert actions(classify(page)) == ["keep"]


def test_aggregate(llm):
    llm.llm.judge = lambda seen: verdict(
        tier := seen["domain"].split(".")[0],
        confidence=1,
        editorial_standards={"peer_reviewed": "high", MARKETING: "medium"}.get(tier, "unknown"),
    )
    body = classify(pages("peer_reviewed", MARKETING, MARKETING, "unknown"))
    assert body["aggregate_vector"] == {
        "tier_distribution": dict.fromkeys(TIERS, 0)
        | {"peer_reviewed": 1, MARKETING: 2, "unknown": 1},
        "mean_authoritative_weight": pytest.approx((0.9 + 0.252 + 0.252 + 0.15) / 4, abs=0.001),
        "diversity_entropy": 1.5,
        "vendor_dominance_ratio": 0.5,
        "mean_editorial_standards": 0.667,
    }


@pytest.mark.parametrize(("tier", "weight"), [("peer_reviewed", 0.87), (MARKETING, 0.23)])
def test_typical_pages_weigh_what_is_promised(llm, tier, weight):
    mean = classify(pages(*[tier] * 5))["aggregate_vector"]["mean_authoritative_weight"]
    assert mean == pytest.approx(weight, abs=0.02)


def test_content_foreign_to_its_host_weighs_less(llm):
    page = [f"https://vendor_primary.a.example/{path}" for path in ("own", "mismatch")]
    own, foreign = (r["quality_vector"] for r in classify(page, verbosity="full")["results"])
    assert foreign["authoritative_weight"] < own["authoritative_weight"] / 2


def test_an_institution_weighs_more_than_a_stranger_when_neither_has_a_tier(llm):
    page = [f"https://unknown.a.{suffix}/" for suffix in ("gov", "example")]
    known, stranger = (r["quality_vector"] for r in classify(page, verbosity="full")["results"])
    assert known["authoritative_weight"] > stranger["authoritative_weight"]


@given(st.sampled_from(["high", "medium", "low", "unknown"]), st.floats(0, 1), st.booleans())
def test_weight_falls_by_tier_and_doubt_and_mismatch_only_lower_it(standards, confidence, mismatch):
    def weight(tier, **axes):
        fields = verdict(tier, editorial_standards=standards, **axes)
        return authoritative_weight(Verdict(**fields), None)

    weights = [
        weight(t, confidence=confidence, domain_content_mismatch=mismatch) for t in BEST_FIRST
    ]
    assert all(higher > lower for higher, lower in itertools.pairwise(weights))
    assert all(w <= weight(t, confidence=1) for w, t in zip(weights, BEST_FIRST, strict=True))


@pytest.mark.parametrize(
    ("page", "openings"),
    [
        ([EDITORIAL] * 5, []),
        (["peer_reviewed", "regulated_primary"], ["Strong sources: 2 of 2"]),
        ([EDITORIAL, "vendor_primary"], ["Vendors published 1 of 2"]),
        ([EDITORIAL] * 3 + ["affiliate"] * 2, ["Affiliate pages make up 2 of 5", "Low diversity"]),
        ([MARKETING] * 5, ["Vendors", "No regulated", "Low diversity", "Authority is low"]),
        (["vendor_primary"] * 5, ["Vendors"]),
        ([MARKETING] * 4, ["Vendors", "Authority is low"]),
        (["ugc", "ugc", EDITORIAL], ["Mostly user-generated content: 2 of 3"]),
        ([EDITORIAL] * 2 + ["unknown"], ["1 of 3 fetched results could not be classified."]),
        (["unknown"] * 5 + ["ugc"], ["5 of 6 fetched results could not be classified, too many"]),
    ],
)
def test_hints_fire_when_true_and_only_then(llm, page, openings):
    hints = classify(pages(*page))["summary_hints"]
    assert len(hints) == len(openings), hints
    assert all(map(str.startswith, hints, openings)), hints


def test_official_docs_are_not_called_a_vendors_pitch():
    docs = [result(f"https://docs.python.org/3/library/{name}.html") for name in "abcde"]
    hints = " ".join(classify(docs)["summary_hints"])
    assert "Vendors" not in hints and "No regulated" not in hints


def test_a_mismatch_is_hinted(llm):
    hints = classify([result("https://vendor_primary.a.example/mismatch")])["summary_hints"]
    assert any(hint.startswith("Domain and content mismatch in 1 of 1") for hint in hints)


@pytest.mark.parametrize(
    ("query", "page", "advice"),
    [
        ("best kettle", [MARKETING] * 4, 'Try "tested"'),
        ("how to descale a kettle", [MARKETING] * 4, "include_domains"),
        ("best kettle", [MARKETING] * 5 + [EDITORIAL], "Rely on the"),
        ("git create pull request", ["ugc"] * 4 + [MARKETING], None),
    ],
)
def test_advice_fits_the_query_and_the_results(llm, query, page, advice):
    hints = classify(pages(*page), query=query)["summary_hints"]
    given = [hint for hint in hints if hint.startswith("Authority is low")]
    assert advice in given[0] if advice else not given
