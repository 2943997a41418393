"""What holds for every engine, and what is particular to Tavily and SearXNG."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from sift.text.passages import GAP
from tests.fakes.brave import error, parameters, result
from tests.fakes.engines import TAVILY_KEY
from tests.support import classify, read_lines, search, send

TITLES = {"brave": "Brave", "tavily": "Tavily", "searxng": "SearXNG"}
PASSAGES = [
    "The town was founded by wool merchants, and grew slowly for two hundred years.",
    "Radon enters a house through cracks in its floor.",
    "Its market is held on Tuesdays, except in winter.",
    "A home test kit measures radon over three months.",
]


@pytest.fixture(params=TITLES)
def engine(request, upstreams, env):
    env(SIFT_ENGINES=request.param)
    return request.param


def days_ago(days):
    return (datetime.now(UTC).date() - timedelta(days=days)).isoformat()


def sent(upstreams, engine):
    return parameters(upstreams.calls[engine][-1])


def urls(body):
    return [r["url"] for r in body["results"]]


def test_the_reply_and_the_log_name_the_engine_and_no_other_is_called(engine, upstreams, log_file):
    body = search()
    assert (body["engine"], len(body["results"]), body["stats"]["fetched"]) == (engine, 10, 15)
    assert upstreams.calls.keys() == {engine, "safety"}
    assert {record["engine"] for record in read_lines(log_file)} == {engine}
    assert "engine" not in classify([])


def test_domain_lists_are_enforced(engine, upstreams):
    hosts = ["www.gov.uk", "notgov.uk", "blog.gov.uk", "gov.uk.evil.example"]
    upstreams.brave.results = [result(f"https://{host}/") for host in hosts]
    body = search(include_domains="gov.uk", exclude_domains="blog.gov.uk")
    assert urls(body) == ["https://www.gov.uk/"]


@pytest.mark.parametrize(
    ("fields", "ages"),
    [
        ({"since": days_ago(20), "until": days_ago(5)}, [5, 20]),
        ({"until": days_ago(20)}, [20, 400]),
        ({"freshness": "week"}, [0, 5]),
        ({"freshness": "year", "since": days_ago(5)}, [0, 5]),
    ],
)
def test_dates_are_enforced_and_undated_results_are_counted(engine, upstreams, fields, ages):
    dated = [result(f"https://a.example/{n}", page_age=days_ago(n)) for n in (0, 5, 20, 400)]
    upstreams.brave.results = [*dated, result("https://a.example/undated")]
    body = search(**fields)
    assert urls(body) == [f"https://a.example/{n}" for n in (*ages, "undated")]
    assert body["summary_hints"][-1].startswith("1 of 3 fetched results have no date")
    assert len(search(freshness="any")["results"]) == 5


@pytest.mark.parametrize(
    ("name", "fields", "expected"),
    [
        (
            "brave",
            {"since": "2024-01-01", "until": "2024-02-01"},
            {"freshness": "2024-01-01to2024-02-01"},
        ),
        ("brave", {"since": "2024-01-01"}, {"freshness": f"2024-01-01to{days_ago(-1)}"}),
        (
            "brave",
            {"freshness": "any", "max_characters": 0},
            {"freshness": None, "extra_snippets": None},
        ),
        ("brave", {"topic": "news", "exclude_domains": "a.com"}, {"safesearch": "moderate"}),
        (
            "tavily",
            {"country": "uk", "search_lang": "pt-BR"},
            {"country": "united kingdom", "language": "pt"},
        ),
        ("tavily", {"topic": "news", "freshness": "day"}, {"topic": "news", "time_range": "day"}),
        ("tavily", {"since": "2024-01-01"}, {"start_date": "2023-12-31", "end_date": None}),
        ("tavily", {"exclude_domains": "a.com"}, {"exclude_domains": ["a.com"]}),
        ("searxng", {"country": "at", "search_lang": "de"}, {"language": "de-AT"}),
        (
            "searxng",
            {"topic": "news", "since": days_ago(10)},
            {"categories": "news", "time_range": "month"},
        ),
        ("searxng", {"since": days_ago(400)}, {"time_range": None}),
        (
            "searxng",
            {"query": "!!g :fr <3 a!b", "include_domains": "example"},
            {"q": '"!!g" ":fr" "<3" a!b site:example'},
        ),
    ],
)
def test_fields_are_sent_in_each_engines_terms(upstreams, env, name, fields, expected):
    env(SIFT_ENGINES=name)
    assert search(**fields)["results"]
    assert {key: sent(upstreams, name).get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("name", "fields", "words"),
    [
        ("brave", {"topic": "news", "profile": "dev"}, "profile was not used"),
        ("tavily", {"profile": "academic"}, "profile was not used"),
        ("tavily", {"topic": "news", "country": "de"}, "that country"),
        ("tavily", {"country": "aq"}, "that country"),
        ("searxng", {"country": "de"}, "country was not used"),
        ("searxng", {"until": "2024-01-01"}, "cannot search between dates"),
    ],
)
def test_a_field_that_the_engine_cannot_honour_is_hinted(upstreams, env, name, fields, words):
    env(SIFT_ENGINES=name)
    assert words in " ".join(search(**fields)["summary_hints"])
    assert TITLES[name] not in " ".join(search()["summary_hints"])


@pytest.mark.parametrize("name", ["brave", "tavily"])
def test_text_is_the_best_excerpts_in_order_and_within_the_limit(llm, env, name):
    env(SIFT_ENGINES=name)
    llm.brave.results = [
        result(f"https://{tier}.example/", extra_snippets=["About something.", *PASSAGES])
        for tier in ("ugc", "affiliate")
    ]
    kept, blocked = search("testing for radon", max_characters=115)["results"]
    assert kept["text"] == GAP.join(PASSAGES[1::2]) and "text" not in blocked
    assert search()["results"][0]["text"] == GAP.join(PASSAGES)
    for fields in ({"max_characters": 0}, {"verbosity": "summary"}):
        assert "text" not in search(**fields)["results"][0]


def test_a_brave_plan_without_excerpts_still_searches(upstreams):
    refusal = error(400, "OPTION_NOT_IN_PLAN", "query", "extra_snippets")
    upstreams.faults["brave"] = lambda call: refusal if "extra_snippets" in call.params else None
    assert len(search()["results"]) == 10


def test_only_braves_text_is_html(engine, upstreams):
    upstreams.brave.results = [result("https://a.example/", "Option<U> &amp; <b>", "Vec<S>")]
    (only,) = search()["results"]
    expected = ("Option &", "Vec") if engine == "brave" else ("Option<U> &amp; <b>", "Vec<S>")
    assert (only["title"], only["description"]) == expected


def test_in_classify_too_only_braves_text_is_html(cli):
    item = result("https://a.example/", "<strong>Option</strong>&lt;U&gt;")
    braves = [
        {"web": {"results": [item]}},
        {"type": "news", "results": [item]},
        [item | {"meta_url": {}}],
    ]
    plain = result("https://a.example/", "Option<U>")
    for reply in [*braves, [plain], {"results": [plain]}, {"organic": [plain]}]:
        (only,) = cli("classify", "-", "--json", stdin=json.dumps(reply)).json["results"]
        assert only["title"] == "Option<U>"


def test_tavily_uses_its_key_if_there_is_one_and_never_shows_it(upstreams, env, logs):
    env(SIFT_ENGINES="Tavily", TAVILY_API_KEY=TAVILY_KEY)
    search()
    assert upstreams.calls["tavily"][0].headers["authorization"] == f"Bearer {TAVILY_KEY}"
    env(TAVILY_API_KEY="wrong-key")
    status, body = send("POST", "/search", {"query": "x"})
    assert (status, body["error"]["code"]) == (503, "search_key_rejected")
    assert "wrong-key" not in str([body, logs()])


@pytest.mark.parametrize(
    ("name", "reply", "status", "words"),
    [
        ("tavily", (432, {"detail": {"error": "limit"}}), 429, "is spent"),
        ("tavily", (433, {"detail": {"error": "limit"}}), 429, "is spent"),
        ("tavily", (429, {"error": {"retry_after_seconds": 900}}, {}), 429, "in 900 s"),
        ("tavily", (400, {"detail": {"error": "bad"}}), 422, "did not accept"),
        ("searxng", (403, b"Forbidden"), 503, "search.formats"),
        ("searxng", (429, b"Too Many Requests", {}), 429, "rate limit"),
        ("searxng", (302, b"", {"location": "/x"}), 503, "SIFT_SEARXNG_URL"),
    ],
)
def test_refusals_are_told_apart_and_not_retried(upstreams, env, name, reply, status, words):
    env(SIFT_ENGINES=name)
    upstreams.faults[name] = reply
    got, body = send("POST", "/search", {"query": "x"})
    assert (got, len(upstreams.calls[name])) == (status, 1) and words in body["error"]["message"]


def test_searxngs_outage_is_no_empty_list_in_classify_either():
    outage = {"results": [], "unresponsive_engines": [["a", "timeout"]]}
    status, body = send("POST", "/classify", {"results": outage})
    assert status == 422 and "engines failed" in body["error"]["message"]


def test_with_nothing_set_the_ways_to_start_are_named_keyless_first(cli):
    done = cli("search", "anything")
    places = [
        done.err.index(host) for host in ("api.tavily.com", "api.search.brave.com", "SearXNG")
    ]
    assert done.code == 1 and places == sorted(places)
    assert "\nexport SIFT_ENGINES=tavily\n" in done.err


def test_the_doctor_tries_each_engine(cli, upstreams, env):
    env(SIFT_ENGINES="tavily,searxng", BRAVE_API_KEY="")
    upstreams.faults["searxng"] = (403, b"")
    parts = {part["part"]: part for part in cli("doctor", "--json").json}
    assert [parts[name]["status"] for name in ("keys", "tavily", "searxng")] == ["ok", "ok", "fail"]
    assert "with no key" in parts["tavily"]["detail"] and "brave" not in parts


def test_braves_excerpts_are_plain_text(upstreams):
    excerpt = "Option<U> in a <div>, with ?a=1&copy=2"
    upstreams.brave.results = [result("https://docs.python.org/3/", extra_snippets=[excerpt])]
    assert search()["results"][0]["text"] == excerpt


def test_an_unused_engines_key_is_not_read(upstreams, env):
    env(TAVILY_API_KEY="your key here")
    assert search()["engine"] == "brave"


def test_tavily_is_given_a_public_suffix_as_a_pattern(upstreams, env):
    env(SIFT_ENGINES="tavily")
    upstreams.brave.results = [result("https://www.nhs.uk/a"), result("https://a.example/")]
    body = search(include_domains=["gov", "nhs.uk", "bbc.co.uk"], exclude_domains=["com"])
    assert [each["url"] for each in body["results"]] == ["https://www.nhs.uk/a"]
    assert upstreams.calls["tavily"][0].json["include_domains"] == [
        "*.gov",
        "*.nhs.uk",
        "bbc.co.uk",
    ]


def test_tavilys_keyless_cap_names_the_key_that_lifts_it(upstreams, env):
    env(SIFT_ENGINES="tavily")
    capped = {"error": {"code": "daily_cap_reached", "retry_after_seconds": 7200}}
    upstreams.faults["tavily"] = (429, capped, {})
    status, body = send("POST", "/search", {"query": "radon"})
    assert status == 429 and "free key" in body["error"]["message"]


def test_an_empty_searxng_reply_with_a_suspended_engine_may_be_either(upstreams, env):
    empty = {"query": "x", "results": [], "unresponsive_engines": [["bing", "Suspended"]]}
    upstreams.faults["searxng"] = (200, empty)
    env(SIFT_ENGINES="searxng")
    body = search()
    assert (body["results"], body["engine"]) == ([], "searxng")
    assert "nothing to find, or it has an outage" in str(body["summary_hints"])
    env(SIFT_ENGINES="searxng,brave")
    assert search()["engine"] == "brave"


@pytest.mark.parametrize("word", [":has()", "!important", "<dialog>", "<5", "!!"])
def test_searxng_is_asked_for_a_word_that_looks_like_a_command(upstreams, env, word):
    env(SIFT_ENGINES="searxng")
    search(f"use {word} now")
    assert upstreams.calls["searxng"][0].params["q"] == [f'use "{word}" now']


def test_a_hint_says_that_freshness_drops_some_of_searxngs_engines(upstreams, env):
    env(SIFT_ENGINES="searxng")
    assert "skips its engines" in str(search(freshness="week")["summary_hints"])
    assert "skips its engines" not in str(search()["summary_hints"])


def test_a_phrase_stays_in_quotation_marks_around_such_a_word(upstreams, env):
    env(SIFT_ENGINES="searxng")
    search('"dose <5 mg" child')
    assert upstreams.calls["searxng"][0].params["q"] == ['"dose " "<5 mg" child']
