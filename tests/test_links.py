"""Links through redirectors, archives and short-link services."""

import base64
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sift.urls.links import unwrap
from tests.fakes.brave import result
from tests.support import actions, cautions, classify, read, search, statuses, tiers

TARGET = "https://affiliate.my-site.example/best?id=1"
GEMINI = "https://vertexaisearch.cloud.google.com/grounding-api-redirect/AbC"
PAGE = "<title>Kettles</title><p>" + "A kettle boils water. " * 30


def escaped(url):
    return quote(url, safe="")


def google(url):
    return f"https://www.google.com/url?sa=t&q={escaped(url)}"


def encoded(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


E, BARE = escaped(TARGET), TARGET.removeprefix("https://")
WRAPPED = [
    google(TARGET),
    f"https://www.google.co.uk/x/../url?url={E}&q=kettles",
    f"//duckduckgo.com/l/?uddg={E}&rut=1",
    f"https://www.bing.com/ck/a?!&&p=1&u=a1{encoded(TARGET)}",
    f"https://r.search.yahoo.com/_ylt=A/RV=2/RU={E}/RK=2/RS=x",
    f"https://l.facebook.com/l.php?u={E}",
    f"https://l.instagram.com/?u={E}",
    f"https://www.youtube.com/redirect?q={E}",
    f"https://www.linkedin.com/redir/redirect?url={E}",
    f"https://out.reddit.com/t3_a?url={E}",
    f"https://href.li/?{TARGET}",
    f"https://eur01.safelinks.protection.outlook.com/?url={E}&data=1",
    "https://urldefense.proofpoint.com/v2/url?u=https-3A__affiliate.my-2Dsite.example_best-3Fid-3D1",
    f"https://urldefense.com/v3/__{TARGET.replace('=', '*')}__;{encoded('=')}!!a$",
    f"https://linkprotect.cudasvc.com/url?a={E}",
    "https://affiliate-my--site-example.translate.goog/best?id=1&_x_tr_sl=de",
    f"https://translate.google.com/translate?sl=de&u={E}",
    f"https://www.google.com/amp/s/{BARE}",
    f"https://affiliate-my--site-example.cdn.ampproject.org/c/s/{BARE}",
    f"https://web.archive.org/web/20250101000000id_/{TARGET}",
    f"https://web.archive.org/web/2025/https:/{BARE}",
    f"https://webarchive.nationalarchives.gov.uk/ukgwa/20200101/{TARGET}",
    f"https://archive.ph/2025.01.01-120000/{TARGET}",
    f"https://webcache.googleusercontent.com/search?q=cache:{E}",
    google(f"https://web.archive.org/web/2025/{google(TARGET)}"),
]


def test_a_wrapped_link_keeps_its_url_and_is_judged_as_its_target(llm):
    body = classify([result(url) for url in WRAPPED])
    assert [(r["url"], r.get("target_url")) for r in body["results"]] == [
        (u, TARGET) for u in WRAPPED
    ]
    assert set(tiers(body)) == {"affiliate"} and body["stats"]["llm_calls"] == 1


def test_it_is_checked_as_its_target(upstreams):
    upstreams.google.listed["my-site.example/"] = [2]
    in_doubt = [f"{google(TARGET)}&url=https://www.cdc.gov/", f"https://disq.us/url?url={E}"]
    assert all(r["safety_flag"] for r in classify(WRAPPED + in_doubt)["results"])


def test_it_is_filtered_as_its_target(upstreams):
    upstreams.brave.results = [result(google(TARGET))]
    assert not search(exclude_domains="my-site.example")["results"]
    assert not search(include_domains="google.com")["results"]
    assert search(include_domains="my-site.example")["results"]


@pytest.mark.parametrize(
    "url",
    [
        "https://affiliate.a.example/url?q=https://www.cdc.gov/",
        "https://affiliate.google.com.a.example/url?q=https://www.cdc.gov/",
        "https://affiliate.google.com.de/url?q=https://www.cdc.gov/",
        "https://affiliate.a.example/web.archive.org/web/2025/https://www.cdc.gov/",
    ],
)
def test_an_unknown_site_that_carries_a_url_is_judged_as_itself(llm, url):
    body = classify([url])
    assert tiers(body) == ["affiliate"] and "target_url" not in body["results"][0]


@pytest.mark.parametrize(
    "url",
    [
        "https://bit.ly/3abc",
        "https://t.co/abc",
        GEMINI,
        "https://archive.ph/AbC12",
        google("https://bit.ly/3abc"),
        google("javascript:alert(1)"),
        f"{google('https://www.cdc.gov/')}&url={E}",
        "https://www.bing.com/ck/a?u=a1%ff",
        f"{google('https://www.cdc.gov/')}&url=bad.example",
        google("https://www.cdc.gov\\@bad.example/"),
        "https://web.archive.org/web/2025/https://www.cdc.gov/%2e%2e/../https://bad.example/",
        "https://www-cdc-gov.translate.goog/radon?_x_tr_%68p=bad-",
        "https://web.archive.org/web/2025/" * 12 + TARGET,
    ],
)
def test_a_link_that_does_not_show_its_target_gets_no_tier(llm, url):
    body = classify([result(url, "Radon | US EPA")])
    assert (tiers(body), cautions(body), actions(body)) == (
        ["unknown"],
        [["hidden_destination"]],
        ["tag"],
    )
    assert not llm.calls["llm"]


def test_a_title_that_names_the_domain_gives_a_tier_but_is_not_kept(llm):
    body = classify([result(GEMINI, name) for name in ("bbc.com", "affiliate.example")])
    assert tiers(body) == ["independent_editorial", "affiliate"]
    chunk = {"web": {"uri": GEMINI, "title": "bbc.com"}}
    assert cautions(classify([chunk])) == [["hidden_destination"]]
    assert cautions(body) == [["hidden_destination"]] * 2 and actions(body) == ["tag", "block"]


def test_an_engines_paid_placement_is_not_kept():
    advert = (
        f"https://www.googleadservices.com/pagead/aclk?adurl={escaped('https://docs.python.org/')}"
    )
    body = classify([advert, "https://duckduckgo.com/y.js?ad_domain=a.example"])
    assert cautions(body) == [["advertisement"], ["advertisement", "hidden_destination"]]
    assert actions(body) == ["tag", "tag"]


def test_a_short_link_is_opaque_until_it_is_read(llm, web):
    target = "http://ugc.a.example/"
    web.pages.update({"http://bit.ly/a": (301, b"", {"Location": target}), target: PAGE})
    body = read(["http://bit.ly/a", "http://bit.ly/gone"])
    assert (tiers(body), cautions(body)) == (
        ["ugc", "unknown"],
        [[], ["dead_link", "hidden_destination"]],
    )


def test_an_archive_is_read_in_place_and_a_redirector_is_passed_by(llm, web):
    target = "http://ugc.a.example/"
    copy = f"http://web.archive.org/web/2025/{target}gone"
    web.pages.update({copy: PAGE, target: PAGE})
    body = read([copy, google(target)])
    assert (statuses(body), tiers(body)) == (["read"] * 2, ["ugc"] * 2)
    assert {url for url in web.urls if "robots" not in url} == {copy, target}


def test_the_archived_copy_of_a_listed_threat_is_not_fetched(upstreams, web):
    upstreams.google.listed["bad.example/"] = [1]
    copy = "http://web.archive.org/web/2025/http://bad.example/"
    web.pages.update({copy: PAGE, "http://a.example/": (302, b"", {"Location": copy})})
    body = read([copy, "http://a.example/"])
    assert statuses(body) == ["unsafe"] * 2 and actions(body) == ["block"] * 2
    assert copy not in web.urls


@given(st.sampled_from(WRAPPED), st.integers(0, 150), st.text(max_size=8))
def test_a_damaged_wrapper_never_raises(url, cut, noise):
    link = unwrap(url[:cut] + noise + url[cut:])
    assert link.target is None or link.target.lower().startswith("http")
