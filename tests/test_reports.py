import json
import re

import pytest

from sift.manage.reports.catalog import first_day, saved_queries
from tests.deployment import delivered
from tests.fakes.brave import pages, result
from tests.fakes.llm import verdict
from tests.support import ROOT, classify, search, tiers
from tests.trino_server import trino_engine

EDITORIAL = "independent_editorial"
HOSTILE = '<script>alert("x")</script> [red]deals'


def articles(host, count=10, start=0):
    return [result(f"https://{host}/story/{n}") for n in range(start, start + count)]


def make_history(upstreams, env):
    """Five searches that give every saved query something to find."""
    upstreams.google.listed["affiliate.site0.example/"] = [1]
    upstreams.brave.results = articles(f"{EDITORIAL}.example")
    search("news", caller="ann")
    search("news", caller="ann")
    upstreams.brave.results = pages("affiliate", "ugc")
    search(HOSTILE, caller="bot")
    env(SIFT_LLM_MODEL="us.amazon.nova-lite-v1:0")
    upstreams.llm.judge = lambda seen: verdict("vendor_primary", confidence=0.4)
    upstreams.brave.results = pages("ugc", start=1)
    search("again", caller="bot")
    classify(["https://www.bbc.com/news/1"])


def as_stored(lines):
    """The lines, with the first search delivered twice and a copy from long ago."""
    old = [json.loads(line) for line in lines]
    old = [json.dumps(r | {"id": f"old{r['id']}", "ts": "2020-01-01T00:00:00.000Z"}) for r in old]
    return lines + lines[:11] + old


def assert_history(report, first_model):
    def rows(name, *columns):
        return [tuple(row[column] for column in columns) for row in report[name]]

    assert report.keys() == saved_queries().keys()
    assert rows("callers", "caller", "searches", "classify_calls", "llm_calls", "tokens") == [
        ("ann", 2, 0, 10, 10500),
        ("bot", 2, 0, 3, 3150),
        ("local", 0, 1, 0, 0),
    ]
    assert rows("blocked", "domain", "results", "tier", "warnings") == [
        ("affiliate.site0.example", 1, "affiliate", "MALWARE")
    ]
    assert rows("doubtful", "domain", "tagged", "unknown") == [(f"{EDITORIAL}.example", 20, 0)]
    assert rows("cautions", "caution", "domain", "results", "pages") == [
        ("unverified_publisher", f"{EDITORIAL}.example", 20, 10)
    ]
    assert rows("drift", "domain", "tier_before", "tier_after", "changed_with") == [
        ("ugc.site1.example", "ugc", "vendor_primary", "model")
    ]
    assert rows("judge_health", "model", "searches", "hit_rate", "llm_failures") == [
        (first_model, 3, 0.455, 0),
        ("us.amazon.nova-lite-v1:0", 2, 0, 0),
    ]
    assert rows("judge_health", "preset_hits", "cache_hits") == [(0, 10), (1, 0)]
    assert rows("cost", "caller", "engine_calls", "engine_dollars", "llm_dollars") == [
        ("ann", 2, 0.01, 0.0013),
        ("bot", 2, 0.01, 0.0004),
        ("local", 0, 0, 0),
    ]
    assert all(0 <= low <= high for low, high in rows("judge_health", "p50_ms", "p95_ms"))
    assert rows("low_authority_queries", "query", "searches") == [(HOSTILE, 1), ("again", 1)]
    assert rows("low_confidence", "domain", "lowest_confidence") == [("ugc.site1.example", 0.4)]
    assert rows("preset_candidates", "domain", "tier", "pages", "high_standards") == [
        (f"{EDITORIAL}.example", EDITORIAL, 10, True)
    ]
    assert rows("safety_hits", "domain", "threat", "hits") == [
        ("affiliate.site0.example", "MALWARE", 1)
    ]
    assert rows("tier_mix", "day", "tier", "results", "share")[0] == (
        first_day(1),
        EDITORIAL,
        21,
        0.875,
    )


def test_every_query_on_the_local_log(llm, env, cli, log_file, tmp_path):
    make_history(llm, env)
    log_file.write_text("\n".join(as_stored(log_file.read_text().splitlines())) + '\n{"kind":"res')
    done = cli("report", "--json")
    assert_history(done.json, "test-model")
    assert "Skipped 1 torn" in done.err
    assert HOSTILE in cli("report").out
    assert cli("report", "--html", tmp_path / "report.html").code == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count("<svg") == 5 and "&lt;script&gt;alert" in page
    assert not re.search(r"<script|(src|href)=", page)


@pytest.mark.slow
def test_real_trino_gives_the_same_rows_from_firehoses_objects(
    stack, upstreams, env, cli, tmp_path
):
    make_history(upstreams, env)
    lines = as_stored(sorted(delivered(stack), key=lambda line: json.loads(line)["ts"]))
    (tmp_path / "log.jsonl").write_text("\n".join(lines))
    # The first release's lines, dated so that the report leaves them out.
    released = [
        re.sub(r'"ts":"\d{4}', '"ts":"2019', line)
        for log in (ROOT / "tests" / "released").glob("observations-*.jsonl")
        for line in log.read_text().splitlines()
    ]
    with trino_engine(tmp_path, stack.one("Glue::Table")["TableInput"], lines + released) as run:
        upstreams.athena.engine = run
        report = cli("report", "--stack", "Sift", "--json").json
        columns, rows = run("SELECT * FROM observations")
    assert released and len(rows) == len(lines + released)
    stored = [dict(zip(dict(columns), row, strict=True)) for row in rows]
    for record in map(json.loads, lines + released):
        if record.get("signals"):  # the client gives a struct as a tuple
            record["signals"] = [tuple(signal.values()) for signal in record["signals"]]
        assert any(record.items() <= row.items() for row in stored), record
    assert_history(report, stack.variables()["SIFT_LLM_MODEL"])
    assert report == cli("report", "--log", tmp_path / "log.jsonl", "--json").json


def test_athenas_pages_nulls_and_failures(stack, upstreams, cli):
    rows = [[n, None if n else "a", n / 2] for n in range(7)]
    upstreams.athena.engine = lambda sql, _: (
        [("n", "bigint"), ("s", "varchar"), ("x", "double")],
        rows,
    )
    found = cli("report", "--stack", "Sift", "--query", "drift", "--days", 2, "--json").json
    assert [list(row.values()) for row in found["drift"]] == rows
    assert upstreams.calls["athena"][0].json["ExecutionParameters"] == [f"'{first_day(2)}'"]
    upstreams.athena.final_state = "CANCELLED"
    done = cli("report", "--stack", "Sift")
    assert done.code == 1 and "Bytes scanned limit" in done.err


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "No observations"), ("", "No observations"), ('{"kind":"re', "no whole observation")],
)
def test_an_empty_log_gets_a_message(cli, log_file, content, words):
    if content is not None:
        log_file.parent.mkdir()
        log_file.write_text(content)
    assert words in cli("report").err


def test_the_whole_loop(llm, env, cli, log_file, later):
    env(SIFT_OBSERVATIONS="verdicts")
    llm.brave.results = articles(f"{EDITORIAL}.example")
    assert search()["stats"]["llm_calls"] == 10
    assert f"{EDITORIAL}.example" in cli("report", "--query", "preset_candidates").out
    assert "Nothing added" in cli("presets", "promote", stdin="n\n").out
    assert "Added 1" in cli("presets", "promote", stdin="y\n").out
    later(61)
    llm.calls.clear()
    llm.brave.results = articles(f"{EDITORIAL}.example", start=100)
    assert tiers(search()) == [EDITORIAL] * 10 and "llm" not in llm.calls
    assert "No domain is ready" in cli("presets", "promote").out


def test_the_cascades_two_judges_are_not_drift(llm, env, cli, log_file):
    env(SIFT_JUDGE="cascade")
    classify(
        [result(f"https://www.cdc.gov/{path}", "About Flu | CDC") for path in ("flu", "sponsored")]
    )
    assert cli("report", "--json").json["drift"] == []
    assert len(cli("report", "--json").json["tier_mix"]) == 2


def test_what_is_never_promoted(llm, env, cli, log_file):
    def searched(results):
        llm.brave.results = results
        search()

    cli("presets", "add", "ugc.removed.example", "editorial")
    cli("presets", "remove", "ugc.removed.example")
    for host in (
        "affiliate.a.example",
        "content_farm.a.example",
        "vendor_content_marketing.a.example",
        "unknown.a.example",
        "peer_reviewed.mit.edu",
        "regulated_primary.gov.uk",
        "ugc.removed.example",
        "ugc.parent.example",
        "ugc.good.example",
        "ugc.flagged.example",
    ):
        searched(articles(host))
    searched(articles("affiliate.ugc.parent.example", 1))
    searched(articles("ugc.few.example", 9))
    searched(articles("ugc.few.example", 9))
    searched([*articles("ugc.hacked.example"), result("https://ugc.hacked.example/mismatch")])
    classify(articles("ugc.supplied.example"))
    llm.llm.judge = lambda seen: verdict("ugc", confidence=0.7)
    searched(articles("doubtful.example"))
    env(SIFT_JUDGE="embedded")
    llm.google.listed["ugc.flagged.example/story/99"] = [1]
    searched(articles("ugc.flagged.example", 1, start=99))
    searched([result(f"https://forum.guessed.example/threads/help-{n}") for n in range(10)])
    found = cli("presets", "promote", "--json").json
    assert [c["domain"] for c in found["candidates"]] == ["ugc.good.example"] and not found["added"]
