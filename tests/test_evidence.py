import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from sift.models.verdicts import TRUSTED_TIERS
from sift.pages.declarations import Declarations
from sift.pages.evidence.gather import gather_evidence
from sift.urls.address import parse_url
from tests.fakes.brave import result
from tests.support import ROOT, classify

KETTLES = "https://warmcup.example/best-kettles/"
NEWS = "https://www.bbc.com/news/articles/harbour"
NOTICE = "<p>When you buy through our links, we may earn a commission.</p>"
STORY = (
    "<p>The council said on Monday that the harbour wall would be rebuilt by spring, after a storm"
    " broke through it. Officials told residents that the work would close the quay.</p>"
) * 4
MENU = "<nav><a href='/pricing'>Pricing</a> <a href='/demo'>Book a demo</a></nav>"
CLAIMS = {
    "head": "<meta name=citation_title content='A study'><meta name=author content='Ann Lee'>"
    "<meta name=citation_doi content=10.1234/abc><script type='application/ld+json'>"
    '{"@type": "NewsArticle", "author": {"@type": "Person", "name": "Ann Lee"}}</script>',
    "above": "<p class=byline>By Ann Lee, senior science editor</p>",
    "below": "<h2>How we test</h2><p>Our independent laboratory measured every sample, researchers"
    " said, according to a published and peer-reviewed protocol.</p>",
}


def page(title, body, head="", above="", below="", around=""):
    return (
        f"<html><head><title>{title}</title>{head}</head><body>{around}"
        f"<article><h1>{title}</h1>{above}{body}{below}</article></body></html>"
    )


def ranking(link="https://shop.example/{}", names=("Boilo", "Steamy", "Pourwell", "Hob")):
    return "".join(
        f"<h2>{n}. {name}</h2><p>The {name} is the best pick for the price at ${n}9. It is quick,"
        f" quiet and easy to clean, and we like its handle. Pros: cheap. Cons: small.</p>"
        f"<a href='{link.format(n)}'>Check price</a>"
        for n, name in enumerate(names, start=1)
    )


def seen(html, url=KETTLES):
    return gather_evidence(tree := LexborHTMLParser(html), Declarations(tree), parse_url(url))


def judged(url, html):
    body = classify([result(url, "", "", html=html)], verbosity="full")
    return body["results"][0]["quality_vector"]


@pytest.mark.parametrize(
    ("link", "count"),
    [
        ("href='https://amzn.to/x'", 1),
        ("href='https://www.amazon.de/dp/1?tag=cup-21'", 1),
        ("href='https://www.amazon.de/dp/1'", 0),
        ("href='//brand.sjv.io/x'", 1),
        ("href='https://px.a8.net/svt'", 1),
        ("href='https://shop.example/' rel='sponsored'", 1),
        ("href='/go/boilo' rel='nofollow'", 1),
        ("href='/go/tutorial'", 0),
        ("href='https://notamzn.to/x'", 0),
    ],
)
def test_affiliate_links_are_counted_once_each(link, count):
    assert seen(f"<a {link}>Buy</a>" * 2).affiliate_links == count


@pytest.mark.parametrize(
    ("text", "is_notice"),
    [
        (NOTICE, True),
        ("As an Amazon Associate I earn from qualifying purchases.", True),
        ("Bei einem Kauf erhalten wir eine kleine Provision.", True),
        ("Cet article contient des liens affiliés.", True),
        ("Si compras, podemos recibir una comisión.", True),
        ("当サイトはアフィリエイト広告を利用しています。", True),
        ("Affiliates earn a commission on each sale.", False),
        ("The European Commission may fine the company.", False),
        (f"<script>var unused = '{NOTICE}'</script>", False),
    ],
)
def test_a_commission_notice_is_about_the_publisher_itself(text, is_notice):
    assert seen(page("Kettles", text)).commission_notice == is_notice


@pytest.mark.parametrize(
    ("parts", "is_paid"),
    [
        ({"above": "<span>Sponsored content</span>"}, True),
        ({"above": "<p>Paid for by <b>Acme</b></p>"}, True),
        ({"below": "<p><em>This article is sponsored by Acme.</em></p>"}, True),
        ({"head": "<meta property=article:section content=Advertorial>"}, True),
        ({"above": "<div class=ad-slot>Sponsored</div>"}, False),
        ({"above": "<div>Sponsored<h3><a href=/x>Another story</a></h3></div>"}, False),
        ({"around": "<nav><a href=/paid>Partner content</a></nav>"}, False),
        ({"below": "<aside><p>This post is sponsored by Acme.</p></aside>"}, False),
        ({"above": "<p>Sponsored content is growing, a report says.</p>"}, False),
    ],
)
def test_only_a_mark_on_the_article_itself_costs_a_newsroom_its_tier(parts, is_paid):
    verdict = judged(NEWS, page("Harbour wall to be rebuilt", STORY, **parts))
    paid = ("vendor_content_marketing", "Marked as paid content")
    assert (verdict["tier"], verdict["reason"]) == (
        paid if is_paid else ("independent_editorial", "A newsroom or magazine")
    )


def test_a_studys_sponsor_is_its_funder_but_citation_tags_do_not_excuse_a_newsroom():
    study = "<p>Methods: we randomized 400 patients. Results: mortality was lower (p=0.01).</p>" * 6
    html = page(
        "Aspirin: a randomized trial",
        study,
        CLAIMS["head"],
        above="<p>Sponsored by the Heart Fund</p>",
    )
    assert not seen(html, "https://journal.example/1").paid_mark
    assert judged("https://pmc.ncbi.nlm.nih.gov/articles/PMC1/", html)["tier"] == "peer_reviewed"
    assert seen(html, NEWS).paid_mark


def test_the_cascade_asks_the_llm_about_paid_content(llm, env):
    env(SIFT_JUDGE="cascade")
    html = page("Harbour wall", STORY, above="<span>Paid post</span>")
    assert "llm" in {signal["origin"] for signal in judged(NEWS, html)["signals"]}


def test_a_papers_identifiers_come_from_its_own_metadata():
    tags = {"doi": "https://doi.org/10.1234/a%2Fb", "pmid": "12", "pmcid": "34", "title": "Otters"}
    head = "".join(f"<meta name=Citation_{name} content='{v}'>" for name, v in tags.items())
    found = seen(page("Otters", "<a href='https://doi.org/10.9999/other'>1</a>", head))
    assert (found.doi, found.pmid, found.pmcid) == ("10.1234/a/b", "12", "PMC34")
    assert found.citation_title == "Otters"


def test_one_ranking_is_blocked_only_where_it_shows_earnings():
    title = "The 4 Best Kettles of 2026"
    affiliate = judged(KETTLES, page(title, NOTICE + ranking("https://amzn.to/{}")))
    assert affiliate["tier"] == "affiliate"
    assert affiliate["reason"] == "4 affiliate links and a commission notice"
    vendor = judged(KETTLES, page(title, ranking(names=("WarmCup", "Hob", "Boilo")), around=MENU))
    assert vendor["tier"] == "vendor_content_marketing"
    assert vendor["reason"] == "Ranks products in a market where it sells"
    assert judged(KETTLES, page(title, ranking()))["tier"] in ("unknown", vendor["tier"])


def test_a_forums_own_sponsored_link_is_no_affiliate_link():
    credit = "<a rel=sponsored href='https://xenforo.com'>Community platform by XenForo</a>"
    html = page("My kettle leaks", "<p>Has anyone fixed this? I tried, thanks.</p>" * 9 + credit)
    assert judged("https://tea.example/threads/leak.12/", html)["reason"] == "A forum thread"


@pytest.mark.parametrize(
    ("url", "title", "body"),
    [
        (KETTLES, "The 4 Best Kettles of 2026", NOTICE + ranking("https://amzn.to/{}")),
        (
            "https://boilo.example/products/kettle",
            "Boilo kettle",
            "<p>Add to cart. Free shipping on orders over $30, and returns for a year.</p>" * 6,
        ),
        (
            "https://allanswers.example/ann-lee-net-worth/",
            "Ann Lee net worth, age, height, wiki",
            "<p>What is her net worth? Many people want to know her age and her height.</p>" * 6,
        ),
    ],
)
def test_a_pages_own_claims_do_not_lift_it(url, title, body):
    plain, claiming = judged(url, page(title, body)), judged(url, page(title, body, **CLAIMS))
    assert claiming["tier"] not in TRUSTED_TIERS
    assert (claiming["tier"], claiming["confidence"]) == (plain["tier"], plain["confidence"])


def test_a_model_of_the_first_format_judges_pages(env):
    env(SIFT_EMBEDDED_MODEL=ROOT / "tests" / "released" / "model.bin")
    html = page("The 4 Best Kettles of 2026", NOTICE + ranking("https://amzn.to/{}"))
    assert judged(KETTLES, html)["tier"] == "affiliate"


ODD_MARKUP = [
    *"<h1> </h1> <p> <frameset> <svg> <template> <table> <!--x--> Sponsored © \0".split(),
    *("<a href>", "<a href='//[' rel>", "<meta name content>", "<script src>", "<p class id>"),
    *("<meta name=generator content=' '>", "<script type='application/ld+json'>", "</script>"),
    *(
        '{"@type": [',
        '"@type": 1',
        "This post is sponsored by x",
        "<i id=xf>",
        "<link rel=stylesheet>",
    ),
]


@given(st.lists(st.sampled_from(ODD_MARKUP), max_size=25).map("".join))
def test_odd_markup_gives_evidence_and_is_left_as_it_was(html):
    tree = LexborHTMLParser(html)
    before = tree.html
    gather_evidence(tree, Declarations(tree), parse_url(KETTLES)).observations()
    assert tree.html == before
