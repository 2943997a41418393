"""The operator's overrides, through the command and the handler, on both stores."""

import csv
import io
import json
import random
import string
from concurrent.futures import ThreadPoolExecutor

import pytest

from sift.settings import environment, load_settings
from sift.wiring import build_overrides
from tests.fakes.brave import pages, result
from tests.support import (
    actions,
    cautions,
    classify,
    read,
    read_lines,
    search,
    send,
    statuses,
    tiers,
)

PINS = [result(f"https://www.pinterest.com/pin/{n}") for n in range(2)]
PAGE = "<title>Pins</title><p>" + "A board holds pins. " * 30


@pytest.fixture(params=["sqlite", "dynamodb"])
def overrides(request, cli, llm):
    """Runs `sift overrides ...` on the store that the handler reads."""
    on_stack = ["--stack", "Sift"] * (request.param == "dynamodb")
    if on_stack:
        request.getfixturevalue("stack")
    return lambda *arguments, **options: cli("overrides", *arguments, *on_stack, **options)


def listed(run):
    return [tuple(row.values())[:5] for row in run("list", "--json").json]


def test_never_show_pinterest(overrides, llm, web):
    assert overrides("add", "pinterest.com", "--action", "hide").code == 0
    wrapped = result("https://www.google.com/url?q=https://pinterest.com/pin/3")
    llm.brave.results = [*PINS, wrapped, *pages("ugc", "ugc")]
    body = search(max_results=2, safety="lenient")
    assert [r["url"] for r in body["results"]] == [r["url"] for r in pages("ugc", "ugc")]
    assert "The operator's overrides removed 3 of the engine's results." in body["summary_hints"]
    assert search(include_domains="pinterest.com")["results"] == []
    assert actions(classify(PINS, safety="lenient")) == ["block"] * 2
    body = read(["http://pinterest.com/pin/1"])
    assert (statuses(body), actions(body), web.requests) == (["refused"], ["block"], [])


def test_trust_our_intranet(overrides, llm):
    trusted = ["--tier", "independent_editorial", "--action", "keep", "--note", "Our own wiki"]
    overrides("add", "intranet", *trusted)
    body = classify(
        ["http://intranet/page", "http://wiki.intranet:8080/"], safety="strict", verbosity="full"
    )
    vector = body["results"][0]["quality_vector"]
    assert (actions(body), cautions(body)) == (["keep"] * 2, [[], []])
    assert (vector["reason"], vector["signals"][0]["origin"]) == ("Our own wiki", "operator")
    assert body["stats"]["llm_calls"] == 0


def test_tag_affiliates_for_one_caller(overrides, llm):
    overrides("add", "tier:affiliate", "--action", "tag", "--caller", "shopper")
    llm.brave.results = pages("affiliate")
    assert actions(search(caller="shopper", safety="strict")) == ["tag"]
    assert actions(search(caller="other")) == ["block"]


def test_correct_one_wrong_verdict_within_a_minute(overrides, later):
    page = ["https://ugc.a.example/best/kettles", "https://ugc.a.example/bestiary"]
    assert tiers(classify(page)) == ["ugc", "ugc"]
    overrides("add", "https://UGC.a.example/Best/", "--tier", "affiliate")
    later(60)
    body = classify(page, safety="lenient")
    assert (tiers(body), actions(body)) == (["affiliate", "ugc"], ["block", "tag"])
    assert overrides("remove", "ugc.a.example/best").code == 0
    later(60)
    assert tiers(classify(page)) == ["ugc", "ugc"]
    assert overrides("remove", "ugc.a.example/best").code == 2


def test_export_and_import_carry_everything_and_cells_stay_text(overrides):
    overrides(
        "add", "a.example", "--action", "tag", "--note", '=HYPERLINK("x"), é', "--caller", "007"
    )
    overrides("add", "tier:ugc", "--action", "hide")
    before, exported = listed(overrides), overrides("export").out
    assert next(csv.DictReader(io.StringIO(exported)))["note"].startswith("'=")
    overrides("remove", "tier:ugc"), overrides("remove", "a.example", "--caller", "007")
    assert overrides("import", "-", stdin=exported).code == 0 and listed(overrides) == before


def test_fifty_thousand_entries(overrides):
    chance = random.Random(1)
    names = [
        "".join(chance.choices(string.ascii_lowercase, k=14)) + ".example" for _ in range(50_000)
    ]
    assert "Imported 50,000." in overrides("import", "-", stdin="\n".join(names)).out
    assert actions(classify([names[0], names[-1], "epa.gov/radon"])) == ["block", "block", "keep"]


def test_edits_made_at_once_all_land(overrides):
    store = build_overrides(load_settings(environment()))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda n: store.edit({f" site{n}.example": "tag\t\t"}), range(3)))
    assert len(listed(overrides)) == 3


def test_the_most_specific_wins_and_then_the_callers_own(cli, llm):
    for subject, action, *caller in [
        ("tier:ugc", "block"),
        ("a.example", "tag"),
        ("a.example", "keep", "--caller", "ann"),
        ("a.example/x", "block"),
        ("docs.a.example", "keep"),
    ]:
        cli("overrides", "add", subject, "--action", action, *caller)
    llm.brave.results = [
        result(f"https://{u}")
        for u in ("b.example", "a.example", "a.example/x/1", "docs.a.example/x")
    ]
    assert actions(search()) == ["block", "tag", "block", "keep"]
    assert actions(search(caller="ann")) == ["block", "keep", "block", "keep"]


def test_an_override_outranks_a_caution_but_not_a_safety_flag(cli, upstreams):
    cli("overrides", "add", "arxiv.org", "--action", "keep")
    upstreams.google.listed["arxiv.org/bad"] = [1]
    body = classify([result("https://arxiv.org/abs/1", "RETRACTED: Tea"), "https://arxiv.org/bad"])
    assert (actions(body), cautions(body)[0]) == (["keep", "block"], ["retracted"])


def test_keeping_a_tier_vouches_for_nobody_but_keeping_a_site_does(cli, llm):
    cli("overrides", "add", "tier:peer_reviewed", "--action", "keep")
    cli("overrides", "add", "ours.example", "--action", "keep")
    body = classify([f"https://peer_reviewed.{site}.example/" for site in ("ours", "theirs")])
    assert (actions(body), cautions(body)) == (["keep"] * 2, [[], ["unverified_publisher"]])


def test_a_tiers_action_applies_to_a_site_that_the_operator_put_in_that_tier(cli):
    cli("overrides", "add", "a.example", "--tier", "ugc")
    cli("overrides", "add", "tier:ugc", "--action", "block")
    assert actions(classify(["https://a.example/"])) == ["block"]


def test_a_short_links_title_cannot_borrow_a_tier(cli):
    cli("overrides", "add", "lab.example", "--tier", "peer_reviewed", "--action", "tag")
    assert tiers(classify([result("https://bit.ly/a", "lab.example")])) != ["peer_reviewed"]


def test_a_hidden_tier_is_removed_before_trimming(cli, llm):
    cli("overrides", "add", "tier:affiliate", "--action", "hide")
    llm.brave.results = pages("affiliate", "ugc", "ugc")
    assert tiers(search(max_results=2)) == ["ugc", "ugc"]


def test_a_hidden_site_stays_hidden_behind_a_wrapper_that_is_only_blocked(cli, llm):
    cli("overrides", "add", "pinterest.com", "--action", "hide")
    cli("overrides", "add", "google.com", "--action", "block")
    llm.brave.results = [result("https://www.google.com/url?q=https://pinterest.com/pin/3")]
    assert search()["results"] == []


def test_no_redirect_or_title_gets_round_an_override(cli, web):
    cli("overrides", "add", "pinterest.com", "--action", "block")
    cli("overrides", "add", "wiki.example", "--action", "keep")
    pin = "http://pinterest.com/1"
    web.pages.update({"http://wiki.example/out": (302, b"", {"Location": pin}), pin: PAGE})
    (moved,) = read(["http://wiki.example/out"])["results"]
    assert moved["recommended_action"] == "block" and "text" not in moved
    titled = [result("https://bit.ly/a", name) for name in ("wiki.example", "pinterest.com")]
    assert actions(classify(titled)) == ["tag", "block"]


def test_the_last_copy_serves_and_with_none_nothing_is_judged(stack, upstreams, cli, later):
    cli("overrides", "add", "pinterest.com", "--action", "block", "--stack", "Sift")
    upstreams.faults["dynamodb"] = "500"
    status, body = send("POST", "/classify", {"results": PINS})
    assert (status, body["error"]["code"]) == (503, "overrides_unavailable")
    upstreams.faults.clear()
    classify(PINS)
    later(600)
    upstreams.faults["dynamodb"] = "500"
    assert actions(classify(PINS)) == ["block"] * 2


def test_an_import_that_fails_changes_nothing(stack, upstreams, cli):
    cli("overrides", "add", "a.example", "--action", "tag", "--stack", "Sift")
    denied = (400, {"__type": "AccessDeniedException"})
    upstreams.faults["dynamodb"] = lambda call: denied if b"attribute_not" in call.body else None
    assert cli("overrides", "import", "-", "--stack", "Sift", stdin="b.example").code == 1
    assert len(cli("overrides", "list", "--stack", "Sift", "--json").json) == 1


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# mine\r\nA.Example\r\n\r\n  https://www.b.example/  # why\r\n",
        "---\nname: Mine\n---\n*://*.a.example/*\n*://b.example/*\n",
        "127.0.0.1 localhost\n::1 ip6-localhost\n0.0.0.0 a.example\tb.example # ads\n",
        "! title\n||a.example^\n||b.example^\n",
        "sep=;\r\nSubject;Action;Note\r\na.example;BLOCK;\r\n;;\r\nb.example;;\r\n",
        "action,subject\nblock,a.example\n# gone\nblock,b.example",
    ],
    ids=["domains", "ublacklist", "hosts", "adblock", "semicolons", "columns"],
)
def test_import_takes_what_people_keep(cli, text):
    done = cli("overrides", "import", "-", stdin=text)
    assert (done.code, done.err) == (0, "")
    rows = cli("overrides", "list", "--json").json
    assert [(r["subject"], r["action"]) for r in rows] == [
        ("a.example", "block"),
        ("b.example", "block"),
    ]


def test_import_names_each_line_that_it_cannot_use(cli):
    lines = [
        "a.example",
        "/spam\\.(com|net)/",
        "@*://b.example/*",
        "*://*/*",
        "not a domain",
        "*://c.example/*/x",
    ]
    done = cli("overrides", "import", "-", stdin="\n".join(lines))
    assert [line.split(":")[0] for line in done.err.splitlines()] == [
        f"Line {n}" for n in range(2, 7)
    ]
    assert "Imported 1. Passed over 5" in done.out
    assert cli("overrides", "import", "-", stdin="not a domain").code == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["a.example"], "needs an action"),
        (["a.example", "--action", "ban"], "keep, tag, block, hide"),
        (["tier:spam", "--action", "tag"], "The tier is 'spam'"),
        (["tier:ugc", "--tier", "affiliate"], "no other tier"),
        (["a.example/watch?v=1", "--action", "tag"], "a query"),
        (["a.example", "--action", "tag", "--note", "x" * 80], "79 characters"),
    ],
)
def test_a_bad_override_is_refused(cli, arguments, words):
    done = cli("overrides", "add", *arguments)
    assert done.code == 2 and words in done.err


def test_the_log_names_the_decider_and_keeps_no_path(cli, env, log_file):
    env(SIFT_OBSERVATIONS="verdicts")
    cli("overrides", "add", "a.example/zanzibar", "--tier", "ugc")
    assert send("POST", "/classify", {"results": ["https://a.example/zanzibar/1"]})[0] == 200
    assert read_lines(log_file)[0]["decided_by"] == "override"
    assert "zanzibar" not in log_file.read_text()


def test_explain_goes_through_the_stages_and_logs_nothing(cli, log_file):
    cli("overrides", "add", "bbc.com/news", "--action", "tag")
    link = "https://www.google.com/url?q=https://www.bbc.com/news/sponsored/1"
    stages = cli("explain", link, "--title", "Talks resume", "--json").json
    assert list(
        stages
    ) == "address,safety,override,preset,publisher,top tiers,verdict,cautions,action".split(",")
    assert "leads to https://www.bbc.com/news/sponsored/1" in stages["address"]
    assert "steps aside, because the address is in a sponsored section" in stages["preset"]
    assert "vouches" in stages["publisher"] and stages["top tiers"].count("%") == 3
    assert stages["action"].startswith("tag, because the operator's override on bbc.com/news")
    assert "standard policy tags unknown" in json.dumps(cli("explain", "bit.ly/a", "--json").json)
    assert not log_file.exists() and cli("explain", "not a url").code == 2


def test_a_barred_wrapper_stays_barred_whatever_its_title_or_target(cli):
    for subject in ("bit.ly", "web.archive.org"):
        cli("overrides", "add", subject, "--action", "block")
    cli("overrides", "add", "meh.example", "--action", "tag", "--tier", "peer_reviewed")
    copy = "https://web.archive.org/web/2020/https://www.nasa.gov/x"
    assert actions(classify([result("https://bit.ly/a", "meh.example"), copy])) == ["block"] * 2


@pytest.mark.parametrize(
    "text",
    [
        "subject,acton\ngood.example,keep",
        'subject,action,note\na.example,block,"spam\nb.example,block,',
        "a.example##.ad-banner",
        "0.0.0.0 www.blogspot.com",
        "*://a.example/",
        "*://localhost:8080/*",
        "domain",
    ],
)
def test_import_never_widens_or_guesses_in_silence(cli, text):
    assert cli("overrides", "import", "-", stdin=text).code == 2
    assert cli("overrides", "list", "--json").json == []
