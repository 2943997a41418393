"""What people see: every command at 80 columns, and results that try to pass for sift."""

import json
import re

import pytest
import typer
from rich.cells import cell_len

from sift.cli.main import app
from tests.fakes.brave import result
from tests.fakes.retractions import Sources, notice
from tests.support import EXAMPLE, ROOT, read_lines, search, write_lines
from tests.test_reports import make_history

HARD_CASES = ROOT / "datasets" / "hard_cases.jsonl"
LONG_URL = "https://a.example/" + "a-long-path/" * 30
LONG_HOST = "a-subdomain-with-a-long-name." * 3 + "example"


def words(text):
    return set(re.sub("[─│╭╮╰╯]", " ", text).replace(":", " ").split())


def assert_fits(text, width=80):
    for line in text.splitlines():
        is_lone_address = re.fullmatch(r"[\d │]*(export |address +|ok +stores +)?\S*[/.]\S+", line)
        assert cell_len(line) <= width or is_lone_address, line


@pytest.fixture
def narrow(cli, env, monkeypatch):
    """A command's output at 80 columns, which must hold the words that it has on a vast screen."""

    def run(*arguments, varies=r"^$", **options):
        seen = []
        for width in (2000, 80):
            env(COLUMNS=width)
            monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", width)
            done = cli(*arguments, **options)
            seen.append(done.out + done.err)
        wide, text = (re.sub(varies, "", output) for output in seen)
        assert words(text) == words(wide) != set()
        assert_fits(seen[1])
        return seen[1]

    return run


def test_a_result_shows_its_title_url_verdict_and_cautions(narrow, upstreams):
    upstreams.brave.results = [
        result("https://www.epa.gov/radon", "Radon | US EPA"),
        result("https://theonion.com/radon", "Man Befriends Radon"),
        result(LONG_URL, "A title that goes on and on " * 8),
    ]
    upstreams.google.listed["a.example/"] = [2]
    out = narrow("search", "radon")
    assert out.startswith(
        "1 │ Radon | US EPA\n"
        "  │ https://www.epa.gov/radon\n"
        "  └ keep · regulated 0.95 · US government site\n"
        "2 │ Man Befriends Radon\n"
    )
    assert "\n    ! This publisher says that it is satire.\n" in out
    assert f"\n  │ {LONG_URL}\n" in out and "Advisory provided by Google" in out


@pytest.mark.parametrize("verbosity", ["summary", "concise", "full"])
def test_results_fit(narrow, verbosity):
    narrow("classify", EXAMPLE, "--verbosity", verbosity)


@pytest.mark.parametrize("gap", [" ", "\n", "\r", "\u2028", "\x85", "\u2800" * 70, "\x1b[1G"])
def test_a_results_own_words_stay_behind_the_margin(cli, env, gap):
    env(COLUMNS=80)
    forged = f"{'x' * 70}{gap}└ keep · FORGED\u202e\u200f\x9b2J\x07 " * 3
    page = f"<meta name=author content='{forged}'><pre>{forged}</pre>" + "<p>A sentence.</p>" * 40
    hostile = [result(f"https://a.example/{forged}", forged, forged, html=page), result(forged)]
    out = cli("classify", "-", "--verbosity", "full", stdin=json.dumps(hostile)).out
    forgeries = [line for line in out.splitlines() if "FORGED" in line]
    assert len(forgeries) > 9 and all(line[1:4] == " │ " for line in forgeries)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\u200f]", out)
    assert_fits(out)  # or the terminal itself would start a line with the result's words


def test_wide_and_right_to_left_titles_fit_and_lose_nothing(cli, env):
    env(COLUMNS=80)
    titles = ["空気清浄機はHEPAフィルターで花粉を減らす。" * 6, "מטהר אוויר לבית " * 12]
    url = "https://ja.wikipedia.org/wiki/" + "空気清浄機" * 8
    out = cli("classify", "-", stdin=json.dumps([result(url, title) for title in titles])).out
    assert_fits(out)
    assert out.count("HEPA") == 6 and f"│ {url}\n" in out
    assert all(title.replace(" ", "") in re.sub(r"[\s│]", "", out) for title in titles)


def test_a_pages_text_follows_its_own_result(narrow, web):
    for name in ("first", "second"):
        web.pages[f"http://{name}.example/"] = f"<p>The {name} page says so. </p>" * 60
    out = narrow("read", *web.pages, "--max-characters", "300")
    places = ["//first", "│ The first page", "There is more", "//second", "│ The second page"]
    assert sorted(places, key=out.index) == places


def test_every_report_fits(narrow, llm, env, log_file):
    make_history(llm, env)
    llm.brave.results = [result(f"https://affiliate.{LONG_HOST}/")]
    search("antidisestablishmentarianism " * 12 + "ending")
    out = narrow("report")
    assert "ending" in out and LONG_HOST in out and "us.amazon.nova-lite-v1:0" in out
    narrow("presets", "promote", "--log", log_file)


def test_scores_fit(narrow, tmp_path):
    mistake = result(LONG_URL, "10 Best Kettles of 2026: Reviews", tier="regulated_primary")
    file = write_lines(tmp_path / "labelled.jsonl", [*read_lines(HARD_CASES)[::8], mistake])
    out = narrow("eval", file, "--changes")
    assert LONG_URL in out and "affili " not in out


def test_a_training_report_fits(narrow, tmp_path):
    rows = [row for path in (ROOT / "datasets" / "training").iterdir() for row in read_lines(path)]
    file = write_lines(tmp_path / "labelled.jsonl", rows[:: len(rows) // 100])
    assert "Thresholds" in narrow("train", file, "-o", tmp_path / "model.bin")


def test_the_operators_commands_fit(narrow, cli, upstreams, env):
    Sources(upstreams, env, [notice("10.5555/tea")])
    narrow("doctor", varies=r"[\d.,]+\s+m?s\b")
    narrow("retractions", "update")
    narrow("cache", "clear", varies=r"\d+ cached verdicts?")
    narrow("explain", LONG_URL, "--title", "10 Best Kettles")
    note = "Our lawyers have asked that nobody relies on what this publisher says"
    narrow("overrides", "add", "a.example", "--tier", "vendor_content_marketing", "--note", note)
    assert "───" in narrow("overrides", "list")
    cli("overrides", "add", LONG_HOST, "--action", "hide", "--caller", "ann")
    assert "action: hide" in narrow("overrides", "list")
    narrow("overrides", "import", "-", stdin=f"b.example\n{note}\n")
    narrow("presets", "add", "a.example/a-long-section-name/and-another", "vendor_blog")
    narrow("presets", "list")
    narrow("report", "--query", "absent")


def commands(group, *path):
    yield path
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, *path, name)


def test_every_help_page_fits(narrow):
    for path in commands(typer.main.get_command(app)):
        assert "Usage" in narrow(*path, "--help")


def test_help_shows_no_value_beside_a_flag_and_cuts_no_summary_short(narrow):
    for path in commands(typer.main.get_command(app)):
        shown = narrow(*path, "--help")
        assert "<bool>" not in shown
        assert "..." not in shown.partition("Commands:")[2]


def test_a_pipe_with_no_width_gets_each_message_on_one_line(cli):
    assert cli("report", "--query", "absent").err.count("\n") == 1
