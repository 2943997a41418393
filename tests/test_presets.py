import pytest

from sift.judges.presets.buckets import BUCKETS, STEP_ASIDE
from sift.judges.presets.editing import read_pattern, why_not_a_preset
from sift.judges.presets.index import shipped_text
from sift.text.sections import read_sections
from tests.fakes.brave import result
from tests.support import classify


def preset_for(url, title="A page"):
    vector = classify([result(url, title)], verbosity="full")["results"][0]["quality_vector"]
    return next((s["type"] for s in vector["signals"] if s["origin"] == "authoritative"), None)


@pytest.mark.parametrize(
    ("url", "bucket"),
    [
        ("https://WWW.BBC.COM./news/1", "editorial"),
        ("https://www.nytimes.com/wirecutter/reviews/best-fan/", "product_testing"),
        ("https://de.wikipedia.org/wiki/Coupon", "encyclopedic"),
        ("https://arxiv.org/abs/1", "academic_preprint"),
        ("https://github.com/owner/issues", "dev_platform"),
        ("https://github.com/owner/repo/issues/1", "dev_discussion"),
        ("https://gist.github.com/owner/1", "dev_discussion"),
        ("https://www.reddit.com/r/deals/", "ugc_community"),
        ("https://notbbc.com/news", None),
        ("https://bbc.com.evil.example/news", None),
        ("https://bbc.com@evil.example/", None),
        ("https://evil.example\\@bbc.com/", None),
        ("https://www.nytimes.com/wirecutter/../paidpost/x", None),
        ("https://paidpost.nytimes.com/x", None),
        ("https://www.reuters.com/plus/x", None),
        ("https://www.reuters.com/world/%53ponsored/x", None),
        ("https://coupons.bbc.com/x", None),
        ("https://www.cnn.com/cnn-underscored/home/x", None),
        ("https://www.bbc.com/news/best-air-fryers", None),
        ("https://www.bbc.com/news/online-casinos", None),
        ("https://www.britannica.com/sponsored/best-vpn", None),
        ("https://www.scielo.br/best-online-casinos", None),
        ("https://en.wikipedia.org/wiki/User_talk:Acme", None),
        ("https://datatracker.ietf.org/doc/draft-my-idea/", None),
        ("https://owner.github.io/", None),
        ("https://www.cdc.gov/", None),
    ],
)
def test_presets_match_and_step_aside(url, bucket):
    assert preset_for(url) == bucket


def test_promised_vectors():
    urls = ["https://reuters.com/world/x", "https://arxiv.org/abs/1", "https://dl.acm.org/doi/1"]
    body = classify([result(url) for url in urls], verbosity="full")
    news, preprint, paper = (r["quality_vector"] for r in body["results"])
    assert (news["editorial_standards"], news["authoritative_weight"]) == ("high", 0.85)
    assert "not yet" in preprint["reason"]
    assert preprint["authoritative_weight"] < paper["authoritative_weight"]
    assert body["stats"]["preset_hits"] == body["stats"]["cache_hits"] == 3


def test_the_shipped_file_keeps_the_rules():
    sections = read_sections(shipped_text())
    patterns = [pattern for entries in sections.values() for pattern in entries]
    hosts = {p.partition("/")[0] for name in sections if name != STEP_ASIDE for p in sections[name]}
    assert sections.keys() <= {*BUCKETS, STEP_ASIDE}
    assert len(patterns) == len(set(patterns)) and len(hosts) >= 1000
    assert [pattern for pattern in patterns if read_pattern(pattern) != pattern] == []
    assert [host for host in hosts if why_not_a_preset(host)] == []
    assert not {b.tier for b in BUCKETS.values()} & {"affiliate", "content_farm", "unknown"}


def test_edits_take_effect_within_a_minute(cli, later):
    assert preset_for("https://lab.example/tests/1") is None
    assert cli("presets", "add", "https://www.Lab.example/Tests/", "product_testing").code == 0
    assert cli("presets", "remove", "bbc.com").code == 0
    assert preset_for("https://bbc.com/news/1") == "editorial"
    later(61)
    assert preset_for("https://lab.example/tests/1") == "product_testing"
    assert preset_for("https://bbc.com/news/1") is None
    cli("presets", "remove", "lab.example/tests")
    mine = cli("presets", "list", "--mine", "--json").json
    assert [(row["pattern"], row["bucket"]) for row in mine] == [
        ("bbc.com", STEP_ASIDE),
        ("lab.example/tests", STEP_ASIDE),
    ]
    assert cli("presets", "list", "lab.example", "--json").json == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["add", "mit.edu", "editorial"], "academic or government"),
        (["add", "www.ox.ac.uk/news", "editorial"], "academic or government"),
        (["add", "impots.gouv.fr", "official"], "academic or government"),
        (["add", "github.io", "reference_docs"], "public suffix"),
        (["add", "spam.example", "affiliate"], "No preset can mark"),
        (["add", "not a domain", "editorial"], "is not a domain"),
        (["remove", "nobody.example"], "No preset covers"),
    ],
)
def test_forbidden_edits_are_refused(cli, arguments, words):
    done = cli("presets", *arguments)
    assert done.code == 2 and words in done.err
    assert cli("presets", "list", "--mine", "--json").json == []
