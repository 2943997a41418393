"""What the embedded judge makes of a prediction, whichever model gave it."""

import math

import pytest

from sift.judges.embedded.model import LEARNED_TIERS, Header, Thresholds, pack
from sift.judges.embedded.page_model import PageHeader, PageThresholds, page_model_path
from tests.fakes.brave import result
from tests.support import actions, classify, tiers

EDITORIAL, MARKETING = "independent_editorial", "vendor_content_marketing"
STORY = "<p>The ferry will run twice a day from May, the harbour master said on Monday.</p>" * 9


@pytest.fixture
def predicts(env, tmp_path):
    """A function that installs models which give every result the same chances."""

    def install(**chances):
        rest = (1 - sum(chances.values())) / (len(LEARNED_TIERS) - len(chances))
        bias = [math.log(chances.get(tier, rest)) for tier in LEARNED_TIERS]
        empty = {"features": 0, "examples": 0, "step": 1}
        needed = Thresholds(answer=0.5, block=0.7, settle=0.8, junk=0.2)
        on_pages = PageThresholds(answer=0.5, affiliate=0.7, content_farm=0.7, settle=0.8)
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.bin"
        path.write_bytes(pack(Header(format=2, bias=bias, thresholds=needed, **empty), [], b""))
        page_header = PageHeader(page_format=1, thresholds=on_pages, **empty)
        page_model_path(path).write_bytes(pack(page_header, [], b""))
        env(SIFT_EMBEDDED_MODEL=path)

    return install


def judge(*urls, title="Harbour notes", **fields):
    return classify([result(f"https://{url}", title, "", **fields) for url in urls])


@pytest.mark.parametrize("tier", ["affiliate", "content_farm"])
@pytest.mark.parametrize(("chance", "action"), [(0.69, "tag"), (0.7, "block")])
def test_it_takes_more_confidence_to_block_than_to_answer(predicts, tier, chance, action):
    predicts(**{tier: chance})
    assert actions(judge("kettlepicks.example/a")) == [action]


@pytest.mark.parametrize("tier", ["vendor_primary", "ugc"])
@pytest.mark.parametrize(("junk", "action"), [(0.05, "keep"), (0.15, "tag")])
def test_what_may_well_be_junk_is_not_kept(predicts, tier, junk, action):
    predicts(**{tier: 0.6}, affiliate=junk, content_farm=junk)
    assert actions(judge("warmcup.example/a")) == [action]


def test_wording_alone_does_not_block_a_strangers_blog(predicts):
    predicts(affiliate=0.99)
    assert actions(judge("warmcup.example/a", "warmcup.example/blog/a")) == ["block", "tag"]


def test_a_shopping_list_is_editorial_only_from_a_testing_lab(predicts, cli):
    predicts(independent_editorial=0.99)
    cli("presets", "remove", "rtings.com")
    body = judge("rtings.com/a", "herald.example/a", title="The 7 Best Kettles of 2026")
    assert tiers(body) == [EDITORIAL, "unknown"]


def test_a_university_page_needs_a_title_to_be_editorial(predicts):
    predicts(independent_editorial=0.99)
    assert tiers(judge("qzx.edu/a")) == [EDITORIAL]
    assert tiers(judge("qzx.edu/a", title="")) == ["unknown"]


def test_a_host_that_spells_anothers_name_gets_no_trusted_tier(predicts):
    predicts(independent_editorial=0.99)
    body = judge("eu.herald.example/a", "reuters.com.herald.example/a")
    assert tiers(body) == [EDITORIAL, "unknown"]


def test_a_press_release_is_a_universitys_own_but_not_a_newspapers(predicts):
    predicts(independent_editorial=0.99)
    body = judge("qzx.edu/press-releases/a", "herald.example/press-releases/a")
    assert tiers(body) == [EDITORIAL, "unknown"]


def test_the_cascade_asks_the_llm_about_a_tier_that_was_withheld(predicts, llm, env):
    env(SIFT_JUDGE="cascade")
    predicts(affiliate=0.99)
    body = judge("warmcup.example/a", "warmcup.example/blog/a")
    assert (tiers(body), body["stats"]["llm_calls"]) == (["affiliate", "ugc"], 1)


@pytest.mark.parametrize(("title", "calls"), [("Ferries", 0), ("Ferries, presented by Acme", 1)])
def test_the_cascade_asks_the_llm_about_a_paid_label(predicts, llm, env, title, calls):
    env(SIFT_JUDGE="cascade")
    predicts(independent_editorial=0.99)
    assert judge("qzx.edu/a", title=title)["stats"]["llm_calls"] == calls


@pytest.mark.parametrize(("tier", "kept"), [("peer_reviewed", True), (EDITORIAL, False)])
def test_only_a_paper_may_name_a_sponsor_and_stay_trusted(predicts, tier, kept):
    predicts(**{tier: 0.99})
    head = "<meta name=citation_title content=Ferries><meta name=citation_doi content=10.1234/a>"
    html = f"{head}<article><h1>Ferries</h1><p>Sponsored by the Sea Fund</p>{STORY}</article>"
    assert tiers(judge("journal.example/1", html=html)) == [tier if kept else "unknown"]


@pytest.mark.parametrize(
    ("site", "name", "tier"),
    [("warmcup.example", "WarmCup", MARKETING), ("wired.com", "Wired", EDITORIAL)],
)
def test_ranking_itself_makes_a_vendor_of_a_stranger_but_not_of_a_publisher(
    predicts, site, name, tier
):
    predicts(independent_editorial=0.99)
    menu = "<nav><a href='/pricing'>Pricing</a> <a href='/demo'>Book a demo</a></nav>"
    entries = "".join(f"<h2>{n}. {e}</h2>{STORY}" for n, e in enumerate((name, "Hob", "Boilo"), 1))
    html = f"{menu}<article><h1>The 3 Best Newsletters</h1>{entries}</article>"
    assert tiers(judge(f"{site}/a", title="The 3 Best Newsletters", html=html)) == [tier]
