"""`sift review`, over HTTP."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from sift.manage.reports.catalog import SavedQuery
from sift.manage.reports.local import LocalLog
from tests import deployment
from tests.fakes.brave import pages, result
from tests.review_client import Screen
from tests.support import ROOT, actions, classify, read_lines, reviewing, search, tiers, write_lines
from tests.trino_server import trino_engine

SHOP, FORUM, BLOG = "affiliate.site0.example", "ugc.site1.example", "unknown.site2.example"


def make_history(upstreams):
    upstreams.brave.results = pages("affiliate", "ugc", "unknown")
    search("kettles", caller="ann")
    search("toasters", caller="ann")
    upstreams.brave.results = pages("ugc", start=1)
    search("ann's kettle forum", caller="bot")


@pytest.fixture
def home(llm, log_file):
    make_history(llm)
    with reviewing() as url:
        yield Screen.at(url)


def stored(cli, *options):
    listed = cli("overrides", "list", "--json", *options).json
    return {o["subject"]: o["action"] or o["tier"] for o in listed}


def assert_activity_and_sites(home):
    def queries(**fields):
        return [
            row.split(" ann ·")[0].split(" bot ·")[0]
            for row in home.press("Filter", **fields).rows()
        ]

    assert queries() == ["ann's kettle forum", "toasters", "kettles"]
    assert "1 keep 1 tag 1 block" in home.rows()[1]
    assert queries(caller="bot") == queries(text="ANN'S") == ["ann's kettle forum"]
    assert queries(action="block") == queries(text="site2") == ["toasters", "kettles"]
    assert queries(action="block", text="site1") == queries(text="' OR 1=1 --") == []
    first, *_ = home.follow("kettles").rows()
    assert SHOP in first and "block affiliate" in first
    sites = home.follow("Sites")
    assert [row.split(" · ")[0] for row in sites.rows()] == [f"{SHOP} 2 times"]
    assert [row.split(" · ")[0] for row in sites.follow("Unknown").rows()] == [f"{BLOG} 2 times"]
    assert "change 2 of the 2 results" in sites.follow(f"Keep {SHOP}").text


def test_activity_and_sites_follow_the_log_as_it_grows_and_is_replaced(home, log_file):
    assert_activity_and_sites(home)
    for n in range(51):
        classify([f"https://ugc.a.example/{n}"])
    newest = home.follow("Activity")
    assert len(newest.rows()) == 50 and len(newest.follow("Older requests").rows()) == 4
    log_file.unlink()
    assert "SIFT_OBSERVATIONS=verdicts" in home.follow("Activity").text
    search("afresh")
    assert len(home.follow("Activity").rows()) == 1


def test_a_correction_is_previewed_saved_used_learned_from_and_undone(home, cli, log_file, later):
    draft = home.follow("kettles").follow(f"Set the tier of {SHOP}")
    assert "change 0 of the 0" in draft.press("See what it changes", tier="ugc", caller="bot").text
    preview = draft.press("See what it changes", tier="vendor_primary", note="Our supplier")
    assert "2 from block affiliate to keep vendor" in preview.text and stored(cli) == {}
    saved = preview.press("Save")
    assert f"{SHOP} is now vendor_primary" in saved.text and saved.page.h1.text == "kettles"
    assert "your override: vendor primary" in saved.rows()[0]
    later(61)
    assert tiers(classify([f"https://{SHOP}/"])) == ["vendor_primary"]
    assert "Our supplier" in home.follow("Overrides").rows()[0]
    assert cli("eval", log_file, "--json").json["corrections"] == 2
    saved.press("Undo")
    assert stored(cli) == {} and "already been undone" in saved.press("Undo").text


def test_the_preview_counts_only_what_the_override_would_decide(home, cli, llm):
    llm.google.listed["x.flagged.example/"] = [1]
    classify(
        ["https://x.flagged.example/", "https://ugc.a.example/docs/1", "https://ugc.a.example/2"]
    )
    cli("overrides", "add", SHOP, "--action", "block")

    def preview(subject, action):
        form = home.follow("Overrides").follow("Add one")
        return form.press("See what it changes", subject=subject, action=action).text

    assert "change 0 of the 1 " in preview("flagged.example", "keep")
    assert "change 1 of the 1 " in preview("a.example/docs", "hide")
    assert "change 0 of the 0 " in preview("site0.example", "keep")
    assert "change 0 of the 0 " in preview("ite1.example", "block")
    assert "change 2 of the 2 " in preview("tier:unknown", "block")
    assert "is not a domain" in preview("two words", "block")


def test_the_preview_follows_each_request_s_policy_and_each_address(home, cli):
    classify(["https://ugc.strict.example/"], safety="strict")
    classify(["https://ugc.news.example/sponsored/kettles", "https://ugc.news.example/story"])
    cli("overrides", "add", SHOP, "--action", "block", "--caller", "ann")
    form = home.follow("Overrides").follow("Add one")

    def preview(**fields):
        return form.press("See what it changes", **fields).text

    assert "change 0 of the 1 " in preview(subject="strict.example", tier="ugc")
    said = preview(subject="news.example", tier="independent_editorial")
    assert "1 from tag ugc to tag editorial" in said and "1 from tag ugc to keep editorial" in said
    assert "for ann, outranks this one for 2 more" in preview(subject=SHOP, action="keep")


def test_an_edit_starts_from_what_is_stored_and_says_if_that_changed(home, cli):
    cli("overrides", "add", SHOP, "--tier", "ugc", "--note", "Mine")
    draft = home.follow("Overrides").follow(f"Edit {SHOP}")
    home.follow("Sites").follow(f"Tag {SHOP}").press("Save")
    (saved,) = cli("overrides", "list", "--json").json
    assert (saved["action"], saved["tier"], saved["note"]) == ("tag", "ugc", "Mine")
    assert "Someone else changed" in draft.press("See what it changes", note="New").text
    assert home.follow("Overrides").press("Search", text=f"https://www.{SHOP}/").rows()
    assert len(home.press("Filter", text=f"https://{SHOP}/page").rows()) == 2
    home.follow("Overrides").press("Undo this")
    assert stored(cli) == {SHOP: "ugc"}


def test_a_correction_can_be_made_on_an_odd_or_broken_log(home, cli, log_file):
    odd = [row | {"tier": None, "ts": "yesterday"} for row in read_lines(log_file)]
    write_lines(log_file, odd)
    preview = home.follow("Activity").follow("kettles").follow(f"Keep {SHOP}")
    assert "change 0 of the 0" in preview.text
    log_file.write_text('{"kind":"res')
    preview.press("See what it changes").press("Save")
    assert stored(cli) == {SHOP: "keep"}


def test_two_tabs_and_a_command_lose_no_edit(home, cli):
    one, other = (home.follow("Sites").follow(f"{a} {SHOP}") for a in ("Keep", "Tag"))
    saved, refused = one.press("Save"), other.press("Save")
    assert refused.status == 409 and "replaces the override keep" in refused.text
    listing = home.follow("Overrides")
    cli("overrides", "add", SHOP, "--action", "hide")
    assert saved.press("Undo").status == listing.press(f"Remove {SHOP}").status == 409
    assert stored(cli) == {SHOP: "hide"}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: one.press("Save", subject=f"s{n}.example"), range(16)))
    assert len(stored(cli)) == 17


def test_overrides_are_imported_searched_exported_and_removed(home, cli):
    listing, file = (
        home.follow("Overrides"),
        "\n".join(["/x/", *(f"s{n}.example" for n in range(120))]),
    )
    imported = listing.press("Import", file=("list.txt", file.encode("utf-16")), action="tag")
    assert "Imported 120. Passed over 1" in imported.text and "Line 1" in imported.text
    assert len(imported.follow("Older overrides").rows()) == 20
    assert len(imported.press("Search", text="S11").rows()) == 11
    assert imported.follow("Export as CSV").reply.text[1:] == cli("overrides", "export").out
    imported.press("Remove s0.example").press("Undo")
    assert len(stored(cli)) == 120
    imported.press("Undo")
    assert stored(cli) == {}
    assert listing.press("Import", file=("a.png", b"\x89PNG\0\0")).status == 422


def test_trying_shows_the_stages_sees_a_new_override_and_logs_nothing(home, log_file):
    form, logged = home.follow("Try"), log_file.read_text()
    (row,) = form.press("Try it", text=f"https://{SHOP}/page").rows()
    assert "block affiliate" in row and "because the standard policy blocks affiliate" in row
    tried = form.press("Try it", text=f"https://{SHOP}/page")
    assert "keep affiliate" in tried.follow(f"Keep {SHOP}").press("Save").rows()[0]
    assert "says that it is satire" in form.press("Try it", text="theonion.com").text
    found = form.press("Try it", text="node.js")
    assert actions(json.loads(found.page.pre.text)) == ["keep"] and FORUM in found.rows()[0]
    assert "at most 50 words" in form.press("Try it", text="a " * 60).text
    report = "ferry.md", (ROOT / "examples" / "ferry.md").read_bytes()
    assert "3 claims" in form.press("Audit", file=report, read="").text
    assert "is damaged" in form.press("Audit", file=("a.docx", b"PK\x03\x04"), read="").text
    assert log_file.read_text() == logged


def test_nothing_answers_without_the_secret_the_host_and_the_origin(home, cli):
    url, save = home.reply.url, home.follow("Sites").follow(f"Keep {SHOP}")
    paths = "/ /sites /request /correct /undo /overrides /overrides.csv /try /audit /style.css /x"
    for path in paths.split():
        for method, secret in (("GET", ""), ("POST", "é"), ("OPTIONS", "wrong")):
            guess = url.copy_with(path=path, params={"secret": secret})
            assert httpx.request(method, guess).status_code == 403
    assert httpx.get(url, headers={"Host": f"sift.example:{url.port}"}).status_code == 403
    for origin in ({}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}):
        assert save.press("Save", headers=origin).status == 403
    assert Screen.at(url.copy_with(path="/undo")).status == 405 and stored(cli) == {}
    assert home.reply.headers["Referrer-Policy"] == "no-referrer"
    assert "unsafe" not in home.reply.headers["Content-Security-Policy"]


def test_only_a_web_address_without_a_safety_flag_becomes_a_link(home, llm):
    llm.google.listed["bad.example/"] = [1]
    urls = ["javascript:alert(1)", "https://bad.example/", "https://ugc.a.example/"]
    classify([result(url, "<b>Bold</b>") for url in urls], query="<i>x</i>")
    request = home.follow("Activity").follow("<i>x</i>")
    assert [a["href"] for a in request.page.select("a[rel]")] == urls[2:]
    assert all("<b>Bold</b>" in row for row in request.rows())


def test_with_no_log_and_no_engine_it_says_what_to_do_and_still_corrects(cli):
    with reviewing() as url:
        home = Screen.at(url)
        assert (
            "SIFT_OBSERVATIONS=verdicts" in home.text and "No logged" in home.follow("Sites").text
        )
        assert "BRAVE_API_KEY" in home.follow("Try").press("Try it", text="kettles").text
        draft = home.follow("add an override")
        draft.press("See what it changes", subject="a.example", action="block").press("Save")
    assert stored(cli) == {"a.example": "block"}


def test_without_its_extra_it_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "werkzeug.serving", None)
    assert "pip install -e '.[report]'" in cli("review").err


def on_duckdb(path):
    """An engine for the fake Athena, which is given each parameter as SQL text."""

    def run(sql, parameters):
        first, *rest = sql.split("?")
        filled = first + "".join(p + part for p, part in zip(parameters, rest, strict=True))
        query = SavedQuery("", "", f"SELECT * FROM ({filled}) WHERE ? > ''")
        (answer,) = LocalLog(path, [sql]).ask([query], "x")
        kinds = {int: "bigint", float: "double", bool: "boolean"}
        first_row = answer.rows[0] if answer.rows else [None] * len(answer.columns)
        types = [kinds.get(type(cell), "varchar") for cell in first_row]
        return list(zip(answer.columns, types, strict=True)), answer.rows

    return run


def test_a_stack_s_log_and_overrides(stack, upstreams, cli, tmp_path):
    make_history(upstreams)
    deployment.deploy_function(stack, stack.variables() | upstreams.variables())
    (log := tmp_path / "log.jsonl").write_text("\n".join(deployment.delivered(stack)))
    upstreams.athena.engine = on_duckdb(log)
    with reviewing("--stack", "Sift") as url:
        assert_activity_and_sites(home := Screen.at(url))
        assert "but not its title" in home.follow("kettles").text
        one, other = (home.follow("Sites").follow(f"{a} {SHOP}") for a in ("Keep", "Tag"))
        assert (one.press("Save").status, other.press("Save").status) == (200, 409)
        assert "keep affiliate" in home.follow("Try").press("Try it", text=f"http://{SHOP}/").text
        upstreams.athena.final_state = "FAILED"
        assert "Bytes scanned limit" in home.press("Filter", text="new").text
    assert stored(cli, "--stack", "Sift") == {SHOP: "keep"}


@pytest.mark.slow
def test_real_trino_answers_every_screen(stack, upstreams, tmp_path):
    make_history(upstreams)
    deployment.deploy_function(stack, stack.variables() | upstreams.variables())
    table, lines = stack.one("Glue::Table")["TableInput"], deployment.delivered(stack)
    with trino_engine(tmp_path, table, lines) as run, reviewing("--stack", "Sift") as url:
        upstreams.athena.engine = run
        assert_activity_and_sites(Screen.at(url))
