"""Results that carry one story count as one source."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes.brave import result
from tests.support import classify, search

STORY = (
    "The harbour board said on Tuesday that it will replace the island ferry with an electric"
    " boat by 2028, after a year in which passenger numbers rose by six per cent."
)
OTHER = "Islanders want a bridge, and say that the harbour board has never asked what they think."


def copies(body):
    return [each.get("copy_of") for each in body["results"]]


def test_a_trimmed_and_retitled_copy_names_the_first_and_counts_once_in_the_hints():
    urls = [f"https://www.{site}.gov/news/1" for site in ("epa", "noaa", "nasa", "nih")]
    texts = [STORY, OTHER, f"Mar 3, 2026 — {STORY[:110]}...", STORY[30:]]
    body = classify([result(u, f"News {u[12:15]}", t) for u, t in zip(urls, texts, strict=True)])
    assert copies(body) == [None, None, urls[0], urls[0]]
    assert "Strong sources: 2 of 2 distinct sources" in " ".join(body["summary_hints"])
    assert body["aggregate_vector"]["tier_distribution"]["regulated_primary"] == 4


def test_a_long_headline_is_enough_but_a_short_one_or_stock_wording_is_not():
    stock = "We would like to show you a description here but the site won’t allow us."
    long = "Harbour board will replace island ferry with electric boat by 2028"
    titles = [f"{long} - Gazette", f"Courier | {long}", "Ferry times", "Ferry times"]
    body = classify([result(f"https://s{n}.example/", t, stock) for n, t in enumerate(titles)])
    assert copies(body) == [None, "https://s0.example/", None, None]


def test_one_site_s_own_blurb_makes_no_copies():
    assert (
        copies(classify([result(f"https://a.example/{n}", "A", STORY) for n in "12"])) == [None] * 2
    )


def test_pages_that_were_read_are_compared_by_their_text():
    def page(site, description, subject):
        lines = (
            f"<p>Point {n} about the {subject} was agreed by the whole board.</p>" for n in range(9)
        )
        return result(f"https://{site}.example/", site, description, html="".join(lines))

    pages = [page("a", STORY, "ferry"), page("b", OTHER, "ferry"), page("c", STORY, "bridge")]
    assert copies(classify(pages)) == [None, "https://a.example/", None]


def test_the_original_is_always_an_earlier_result_of_the_reply(llm, env):
    env(SIFT_PAGES="off")
    llm.brave.results = [
        result(f"https://{t}.{t}.example/", t, STORY) for t in ("affiliate", "ugc")
    ]
    assert copies(search(thorough=True)) == [None, "https://ugc.ugc.example/"]
    assert copies(search(thorough=True, max_results=1)) == [None]


@given(st.integers(0, 10), st.integers(14, 30))
def test_any_long_stretch_of_a_story_is_a_copy(start, length):
    part = " ".join(STORY.split()[start : start + length])
    body = classify(
        [result("https://a.example/", "A", STORY), result("https://b.example/", "B", part)]
    )
    assert copies(body) == [None, "https://a.example/"]


@pytest.mark.parametrize(
    ("title", "snippet", "is_a_copy"),
    [
        ("The 10 Best Things to Do in Paris in 2025", "", False),
        ("What is the difference between a process and a thread?", "", False),
        (
            "Kettles",
            "When you buy through links on our site, we may earn a commission on it.",
            False,
        ),
        ("Ferry", f"{STORY} The new design includes a wider deck.", True),
    ],
)
def test_wording_that_many_share_is_no_story(title, snippet, is_a_copy):
    body = classify([result(f"https://{site}.example/", title, snippet) for site in "ab"])
    assert bool(copies(body)[1]) == is_a_copy


def test_an_unsafe_result_is_never_named_as_the_original(upstreams):
    upstreams.google.listed["a.example/"] = [1]
    body = classify([result(f"https://{site}.example/", site, STORY) for site in "abc"])
    assert copies(body) == [None, None, "https://b.example/"]
