import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sift.errors import InvalidReply
from sift.safety.safe_browsing import decode
from sift.transport.http import HttpResponse
from tests.fakes.brave import result
from tests.fakes.google import encode
from tests.support import actions, classify, tiers

TEST_SITE = "http://testsafebrowsing.appspot.com/s/"
# Google's live replies for its own test pages.
CLEAN = "120308ac02"
PHISHING = (
    "0a310a2c746573747361666562726f7773696e672e61707073706f742e636f6d2f732f7068697368696e672e68746d6c"
    "120102120308ac02"
)
MALWARE = (
    "0a310a2b746573747361666562726f7773696e672e61707073706f742e636f6d2f732f6d616c776172652e68746d6c"
    "12020104120308ac02"
)


def check(*urls):
    body = classify([result(url) for url in urls])
    return body["safety_check"], [(r["safety_flag"] or {}).get("threat") for r in body["results"]]


@pytest.mark.parametrize(
    ("recorded", "threats"),
    [(CLEAN, [None, None]), (PHISHING, ["SOCIAL_ENGINEERING", None]), (MALWARE, [None, "MALWARE"])],
)
def test_recorded_replies(upstreams, recorded, threats):
    upstreams.faults["safety"] = (200, bytes.fromhex(recorded))
    assert check(TEST_SITE + "phishing.html", TEST_SITE + "malware.html") == ("ok", threats)


@pytest.mark.parametrize(
    ("expression", "covered", "spared"),
    [
        ("evil.example/", "https://a.b.EVIL.example./x?y#z", "https://notevil.example/"),
        ("a.example/bad/", "https://u:p@a.example:8443/x/../bad//y", "https://a.example/badge"),
        ("a.example/p", "https://a.example/%2570?q=1", "https://a.example/p/q"),
        ("a.example/p?id=1", "https://a.example/p?id=1", "https://a.example/p?id=12"),
        ("a.example/%C3%A9%20x", "https://a.example/é x", "https://a.example/e"),
        ("xn--bcher-kva.example/", "https://bücher.example", "https://bucher.example"),
        ("93.184.216.1/", "http://1572395009/x", "http://93.184.216.11/"),
    ],
)
def test_a_hit_is_mapped_back_by_host_and_path(upstreams, expression, covered, spared):
    upstreams.faults["safety"] = (200, encode({expression: [3]}))
    assert check(covered, spared) == ("ok", ["UNWANTED_SOFTWARE", None])
    assert not {"#", "@"} & set("".join(upstreams.calls["safety"][0].params["urls"]))


@pytest.mark.parametrize(
    "url",
    [
        f"\ufeff{TEST_SITE}malware.html\u200b",
        f"{TEST_SITE}mal\nware.html",
        f"{TEST_SITE}malware.html#{'x' * 5000}",
        TEST_SITE.replace("te", "t%65") + "malware.html",
    ],
    ids=range(4),
)
def test_no_spelling_of_a_url_slips_past_the_check(upstreams, url):
    upstreams.faults["safety"] = (200, bytes.fromhex(MALWARE))
    assert check(url, "https://[2001:db8::\t1]/") == ("ok", ["MALWARE", None])


@pytest.mark.parametrize(
    ("named", "sent", "spared"),
    [
        ("https://a.example/p?id=1", "https://a.example/p?id=1#top", "https://a.example/p"),
        ("https://a.example/", "https://a.example", "https://a.example/another"),
        ("http://a.example/p", "http://A.example:80/x/../%70", "http://www.a.example/p"),
        ("https://a.example/é x", "https://a.example/é x", "https://a.example/e"),
        ("https://xn--bcher-kva.example/", "https://bücher.example/", "https://bucher.example/"),
    ],
)
def test_a_hit_may_name_the_url_that_was_sent(upstreams, named, sent, spared):
    upstreams.faults["safety"] = (200, encode({named: [2]}))
    assert check(sent, spared) == ("ok", ["SOCIAL_ENGINEERING", None])


@pytest.mark.parametrize("stray", ["elsewhere.example/", "https://elsewhere.example/", "http://["])
def test_a_hit_that_maps_to_nothing_clears_nothing(upstreams, stray):
    upstreams.faults["safety"] = (200, encode({stray: [1], "a.example/": [4]}))
    assert check("https://a.example/", "https://b.example/") == ("failed", ["MALWARE", None])


@pytest.mark.parametrize("listed", ["xn--fa-hia.example/", "fass.example/"])
def test_a_host_with_two_ascii_spellings_is_flagged_under_either(upstreams, listed):
    upstreams.google.listed[listed] = [1]
    assert check("https://faß.example/") == ("ok", ["MALWARE"])


def test_an_empty_200_is_not_clean_and_the_json_form_is_read(upstreams):
    upstreams.faults["safety"] = (200, b"")
    assert check("https://a.example/") == ("failed", [None])
    garbled = {"threats": [{"url": "a.example/", "threatTypes": "MALWARE"}], "cacheDuration": "9s"}
    upstreams.faults["safety"] = (200, garbled)
    assert check("https://a.example/") == ("failed", [None])
    hit = {"url": "a.example/", "threatTypes": ["UNWANTED_SOFTWARE", "MALWARE"]}
    upstreams.faults["safety"] = (200, {"threats": [hit], "cacheDuration": "300s"})
    assert check("https://a.example/") == ("ok", ["MALWARE"])


@pytest.mark.parametrize(
    ("provider", "source"), [("safe_browsing", "gsb"), ("web_risk", "web_risk")]
)
def test_a_hit_blocks_a_preset_keeps_its_tier_and_carries_the_advisory(
    upstreams, env, provider, source
):
    env(SIFT_SAFETY_PROVIDER=provider)
    upstreams.google.listed["bbc.com/bad"] = [2]
    body = classify(
        [result(f"https://bbc.com/{name}") for name in ("bad", "good")], verbosity="full"
    )
    flagged = body["results"][0]
    assert actions(body) == ["block", "keep"] and tiers(body) == ["independent_editorial"] * 2
    assert flagged["safety_flag"]["source"] == source
    assert flagged["safety_flag"]["advisory"] == "Advisory provided by Google"
    assert [s["origin"] for s in flagged["quality_vector"]["signals"]] == [
        "authoritative",
        "safety",
    ]
    assert body["summary_hints"][0].startswith("Safety: 1 of 2")


@pytest.mark.parametrize(("path", "calls"), [("", 2), ("x" * 700, 10)], ids=["short", "long"])
def test_batches_stay_inside_googles_limits(upstreams, path, calls):
    assert check(*(f"https://a.example/{n}{path}" for n in range(100)))[0] == "ok"
    assert len(upstreams.calls["safety"]) == calls


def test_hits_still_block_when_another_batch_fails(upstreams):
    upstreams.google.listed["a.example/0"] = [1]
    upstreams.faults["safety"] = lambda call: "500" if len(call.params["urls"]) == 1 else None
    state, threats = check(*(f"https://a.example/{n}" for n in range(51)))
    assert (state, threats[0]) == ("failed", "MALWARE")


def test_answers_last_as_long_as_google_says_and_hits_half_an_hour(upstreams, later):
    upstreams.google.listed["bad.example/"], upstreams.google.seconds = [1], 7200
    urls = ["https://bad.example/", "https://good.example/"]
    for seconds in (0, 1700, 200, 5400):
        later(seconds)
        assert check(*urls) == ("ok", ["MALWARE", None])
    assert [call.params["urls"] for call in upstreams.calls["safety"]] == [urls, urls[:1], urls]


def test_a_bad_key_fails_the_check_and_is_not_logged(upstreams, env, logs):
    env(SAFE_BROWSING_API_KEY="wrong-key")
    assert check("https://a.example/") == ("failed", [None])
    assert "API_KEY_INVALID" in str(logs()) and "wrong-key" not in str(logs())


@given(st.binary(max_size=40), st.integers(0, len(MALWARE) // 2 - 1))
def test_a_damaged_reply_is_invalid_and_never_a_crash(noise, cut):
    truncated = bytes.fromhex(MALWARE)[:cut]
    with pytest.raises(InvalidReply):
        decode(HttpResponse(200, {}, truncated))
    with contextlib.suppress(InvalidReply):
        decode(HttpResponse(200, {}, truncated + noise))
