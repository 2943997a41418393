"""A thorough search reads what is in doubt, and searches again when the results are poor."""

import json

import pytest

from tests.fakes.brave import parameters, result
from tests.support import actions, classify, read_lines, search, send, statuses, tiers

ARTICLE = "<title>A page</title><article>" + "<p>Radon is a gas that seeps into homes.</p>" * 30
GOOD = result("http://regulated_primary.epa.gov/radon", "Radon | US EPA")


def found(*kinds):
    """The fake LLM takes each one's tier from its host."""
    return [result(f"http://{kind}.site{n}.example/") for n, kind in enumerate(kinds)]


def hints(body):
    return " ".join(body["summary_hints"])


@pytest.fixture
def engine(llm, web):
    def serve(results):
        llm.brave.results = results
        web.pages |= {each["url"]: ARTICLE for each in results}
        return results

    return serve


def test_only_what_is_in_doubt_or_about_to_be_blocked_is_read(engine, web):
    results = engine([*found("ugc", "ugc", "unknown", "affiliate"), GOOD])
    assert statuses(search(max_results=3, read=1)) == ["read", None, None]
    body = classify(results, thorough=True, read=1)
    assert statuses(body) == ["read", None, "read", "read", None]
    assert "read 2 of 2 pages" in hints(body)


def test_at_most_five_pages_are_read_over_both_searches(engine, web):
    engine(found(*["unknown"] * 3, *["ugc"] * 4, *["unknown"] * 7))
    assert search(max_results=2, thorough=True)["stats"]["fetched"] == 14
    assert len([url for url in web.urls if "robots" not in url]) == 5


def test_the_page_replaces_the_verdict_on_its_snippet_unless_the_llm_then_fails(engine, llm):
    results, on_a_snippet = engine(found("affiliate")), llm.llm.judge
    ugc = on_a_snippet({"domain": "ugc.a.example", "url_path": "/", "title": ""})
    llm.llm.judge = lambda fields: ugc if "seeps" in json.dumps(fields) else on_a_snippet(fields)
    llm.faults["llm"] = lambda call: (400, {}) if b"seeps" in call.body else None
    assert tiers(classify(results, thorough=True)) == ["affiliate"]
    llm.faults.clear()
    assert tiers(classify(results, thorough=True)) == ["ugc"]


def test_the_embedded_judge_reads_too_and_a_dead_page_is_blocked(web):
    body = classify([{"url": "http://unheard-of.example/x"}], thorough=True)
    assert (statuses(body), actions(body)) == (["not_found"], ["block"])


@pytest.mark.parametrize("name", ["brave", "tavily", "searxng"])
def test_a_poor_page_of_results_is_followed_by_another(engine, llm, env, name):
    env(SIFT_ENGINES=name)
    first = found(*["affiliate"] * 19, "ugc")
    engine([*first, GOOD, first[-1]])
    body = search(max_results=15, thorough=True)
    assert [r["url"] for r in body["results"][:2]] == [first[-1]["url"], GOOD["url"]]
    assert actions(body) == ["keep"] * 2 + ["block"] * 13
    assert sum(body["aggregate_vector"]["tier_distribution"].values()) == 21
    assert "a second search added 1" in hints(body)
    _, second = llm.calls[name]
    if name == "tavily":
        assert second.json["exclude_domains"] == [r["url"][7:-1] for r in first[:19]]
    else:
        assert parameters(second).items() & {("offset", "1"), ("pageno", "2")}


@pytest.mark.parametrize(
    ("results", "calls"),
    [
        (found("regulated_primary", *["ugc"] * 9), 2),
        ([GOOD, *found(*["ugc"] * 9)], 1),
        (found(*["ugc"] * 30), 2),
        (found("ugc"), 1),
    ],
    ids=["unvouched", "enough", "none dependable", "no more"],
)
def test_the_engine_is_asked_again_once_at_most_and_only_if_that_can_help(
    engine, llm, results, calls
):
    engine(results)
    search(max_results=3, thorough=True)
    assert len(llm.calls["brave"]) == calls


@pytest.mark.parametrize("fault", ["500", "hung", "rubbish"])
def test_the_first_results_outlive_a_second_search_that_fails(engine, llm, env, fault):
    env(SIFT_DEADLINE_SECONDS=3)
    engine(found(*["ugc"] * 30))
    llm.faults["brave"] = lambda call: fault if "offset" in call.params else None
    body = search(thorough=True)
    assert tiers(body) == ["ugc"] * 10 and "a second search failed" in hints(body)


def test_a_page_that_hangs_leaves_time_to_search_again(engine, web, env):
    env(SIFT_DEADLINE_SECONDS=4)
    web.pages[engine(found("unknown", *["ugc"] * 30))[0]["url"]] = "hung"
    body = search(thorough=True)
    assert statuses(body)[0] == "timeout" and body["stats"]["fetched"] == 30


def test_the_second_search_is_counted_capped_and_logged(engine, llm, env, log_file, cli):
    env(SIFT_DAILY_SEARCHES=3)
    engine(found(*["ugc"] * 30))
    assert "added 15" in hints(search(thorough=True))
    assert "failed (budget_spent)" in hints(search("another", thorough=True))
    assert send("POST", "/search", {"query": "a third"})[0] == 429
    assert [r["engine_calls"] for r in read_lines(log_file) if r["kind"] == "search"] == [2, 1]
    assert cli("report", "--json").json["cost"][0]["engine_calls"] == 3


def test_the_second_search_goes_to_the_engine_that_answered_and_is_checked(engine, llm, env):
    env(SIFT_ENGINES="brave,searxng")
    llm.faults["brave"] = (402, {})
    engine([*found(*["ugc"] * 20), GOOD])
    llm.google.listed["epa.gov/"] = [1]
    assert "1 of 21 fetched results may be unsafe" in hints(search(max_results=20, thorough=True))
    assert (len(llm.calls["brave"]), len(llm.calls["searxng"])) == (1, 2)


def test_the_command_and_the_tool_take_it(engine, cli):
    engine(found("unknown"))
    assert "read 1 of 1 page" in cli("search", "radon", "--thorough").out
    call = {"name": "search_vectorized", "arguments": {"query": "radon", "thorough": "true"}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    assert "read 1 of 1 page" in str(send("POST", "/mcp", message))


def test_a_spent_cap_does_not_lift_the_llm_s_block(engine, env):
    env(SIFT_DAILY_LLM_CALLS=1)
    engine(found("affiliate"))
    assert actions(search(thorough=True)) == ["block"]


def test_the_dependable_source_that_was_searched_for_is_returned(engine):
    engine([*found(*["vendor_content_marketing"] * 15), GOOD])
    assert tiers(search(thorough=True)) == ["vendor_content_marketing"] * 9 + ["regulated_primary"]


def test_what_searxng_already_sent_is_used_and_read_in_place_of_blocked_results(engine, env):
    env(SIFT_ENGINES="searxng")
    engine([*found(*["affiliate"] * 7), GOOD, *found(*["content_farm"] * 20)])
    (first, _) = search(max_results=2, read=2, thorough=True)["results"]
    assert first["url"] == GOOD["url"] and "seeps" in first["text"]
