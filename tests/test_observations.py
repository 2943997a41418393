import json

import pytest

from sift.observations.schema import LOG_COLUMNS
from tests.fakes.brave import result
from tests.fakes.llm import verdict
from tests.support import classify, read_lines, search

PRIVATE = [
    result("https://picks.example/zanzibar-path", "Best Zanzibar kettles 2026", "Zanzibar prose"),
    result("https://www.nytimes.com/wirecutter/zanzibar", "Zanzibar", "Zanzibar"),
]


def test_nothing_is_written_by_default(upstreams, tmp_path):
    search()
    assert not (tmp_path / "data").exists()


def test_everything_fetched_is_logged_in_full_whatever_the_verbosity(llm, log_file):
    search("kettles", max_results=1, verbosity="summary", caller="team-a")
    *results, whole = records = read_lines(log_file)
    assert [r["was_returned"] for r in results] == [True] + [False] * 5
    assert {(r["search_id"], r["caller"], r["schema_version"]) for r in records} == {
        (whole["id"], "team-a", 1)
    }
    assert len({r["id"] for r in records}) == 7 and {*whole, *results[0]} == LOG_COLUMNS.keys()
    assert (results[0]["url"], results[0]["model"]) == (llm.brave.results[0]["url"], "test-model")


@pytest.mark.parametrize("judge", ["embedded", "llm"])
def test_verdicts_mode_stores_none_of_the_results_text(llm, env, log_file, judge):
    env(SIFT_OBSERVATIONS="verdicts", SIFT_JUDGE=judge)
    llm.llm.judge = lambda seen: verdict("affiliate", reason=f"It says {seen['title']}")
    llm.brave.results = PRIVATE
    search()
    text = log_file.read_text().lower()
    assert not any(word in text for word in ("zanzibar", "wirecutter", "https:", "'best"))
    first = read_lines(log_file)[0]
    assert (first["domain"], first["tier"], len(first["url_hash"])) == (
        "picks.example",
        "affiliate",
        32,
    )


def test_verdicts_mode_keeps_a_reason_in_the_judges_own_words(llm, env, log_file):
    env(SIFT_OBSERVATIONS="verdicts")
    classify(PRIVATE)
    assert read_lines(log_file)[0]["reason"] == "The fake judge says so"


def test_the_mirror_gets_the_same_lines_and_a_failed_write_is_retried(upstreams, env, log_file):
    env(SIFT_OBSERVATIONS_URL=f"{upstreams.url}/collect")
    replies = iter(["500", None])
    upstreams.faults["mirror"] = lambda call: next(replies)
    search()
    assert upstreams.calls["mirror"][1].body == log_file.read_bytes()


def test_a_torn_line_does_not_swallow_the_next_record(log_file):
    log_file.parent.mkdir()
    log_file.write_text('{"kind":"resu')
    classify([])
    assert json.loads(log_file.read_text().splitlines()[1])["kind"] == "search"
