import pytest

from sift.pages.fetching.targets import Target
from sift.parsing.urls import is_academic, is_government, parse_url
from tests.fakes.brave import result
from tests.fakes.google import encode
from tests.support import classify


@pytest.mark.parametrize(
    ("written", "host"),
    [
        ("swißinfo.ch", "xn--swiinfo-2va.ch"),
        ("fa%C3%9F.example", "xn--fa-hia.example"),
        ("ＢＢＣ。com。", "bbc.com"),
        ("βόλος.example", "xn--nxasmm1c.example"),
        ("ΒΌΛΟΣ-1.example", "xn---1-e9b0buy4d.example"),
        ("a_b.☃.example", "a_b.xn--n3h.example"),
        ("نامه\u200cای.example", "xn--mgba3gch31f060k.example"),
    ],
)
def test_judge_and_fetcher_encode_a_host_as_a_browser_does(written, host):
    url = f"https://{written}/a"
    assert parse_url(url).host == Target.parse(url).host == host


@pytest.mark.parametrize("host", ["b%E2%80%8Dbc.com", "é" * 64 + ".com", "a%E2%84%80b.com"])
def test_a_host_that_a_browser_refuses_is_unusable(host):
    assert parse_url(f"https://{host}/") is None


@pytest.mark.parametrize("listed", ["xn--fa-hia.example/", "fass.example/"])
def test_a_threat_is_found_under_either_spelling(upstreams, listed):
    upstreams.faults["safety"] = (200, encode({listed: [1]}))
    body = classify([result("https://faß.example/a"), result("https://other.example/")])
    assert [bool(r["safety_flag"]) for r in body["results"]] == [True, False]
    assert body["safety_check"] == "ok"


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://a.shop.公司.cn/", "shop.xn--55qx5d.cn"),
        ("https://a.b.ไทย/", "b.xn--o3cw4h"),
        ("https://a.b.ธุรกิจ.ไทย/", "b.xn--12co0c3b4eva.xn--o3cw4h"),
        ("https://a.someone.github.io/", "someone.github.io"),
        ("http://192.0.2.1/", "192.0.2.1"),
        ("http://[::ffff:192.0.2.1]/", "::ffff:192.0.2.1"),
        ("//news.bbc.co.uk/a", "bbc.co.uk"),
    ],
)
def test_site(url, site):
    assert parse_url(url).site == site


def test_only_a_restricted_domain_makes_an_institution():
    governments = (
        "fda.gov gov.uk a.service.gov.uk gob.mx who.int mof.gov.np canada.ca dot.state.mn.us"
    )
    schools = "mit.edu ox.ac.uk a.kent.sch.uk unsw.edu.au tu.edu.np a.k12.ca.us"
    others = (
        "fda.gob.me x.gov.xx x.ac.xx x.ac.de x.edu.pl x.ac.se x.co.xx.us x.ci.a.ny.us x.state.xx.us"
        " x.k12.xx.us x.gouv.me x.mil.de x.sch.tf notcanada.ca nih.gov.shop.example x.gov.zz.ca"
    )
    hosts = f"{governments} {schools} {others}".split()
    assert list(filter(is_government, hosts)) == governments.split()
    assert list(filter(is_academic, hosts)) == schools.split()
