import json
import re
import subprocess
import sys
import zipfile

import pytest

from sift.settings import VARIABLE_NAMES
from tests.fakes.brave import parameters, result
from tests.support import EXAMPLE, ROOT


def test_the_readme_shows_what_the_demo_prints(cli, env, monkeypatch):
    env(COLUMNS=100)
    monkeypatch.chdir(ROOT)
    recipe = (ROOT / "Makefile").read_text().split("\ndemo:")[1].split("\n\n")[0]
    runs = [cli(*command.split()) for command in re.findall(r"\t@\S+/sift (.*)", recipe)]
    assert [done.code for done in runs] == [0, 0]
    (shown,) = re.findall(r"\$ make demo.*\n([^$]*)", (ROOT / "README.md").read_text("utf-8"))
    for done, part in zip(runs, shown.split("...\n")[:2], strict=True):
        assert len(part) > 200 and part in done.out


def test_every_variable_is_documented():
    documented = re.findall(
        r"`([A-Z_]+)`", (ROOT / "docs/reference/configuration.md").read_text("utf-8")
    )
    assert set(VARIABLE_NAMES) <= set(documented)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same_verdicts(cli, tmp_path, encoding):
    saved = tmp_path / "saved.json"
    saved.write_text(EXAMPLE.read_text(), encoding, newline="\r\n")
    piped = cli("classify", "-", "--json", stdin=EXAMPLE.read_text())
    assert cli("classify", saved, "--json").json["results"] == piped.json["results"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "it is empty"),
        ("[url,title]", "line 1, where it has 'url,title"),
        ('{"name": "sift"}', "does not hold search results"),
        ('[{"id": 1}, 2]', "does not hold search results"),
        ("[" * 50 + "]" * 50, "nested more than 32"),
        (" " * 50_000_001, "over the limit"),
        (None, "No such file"),
    ],
    ids=range(7),
)
def test_a_file_that_is_not_results_gets_a_message(cli, tmp_path, content, words):
    if content is not None:
        (tmp_path / "input").write_text(content)
    done = cli("classify", tmp_path / "input")
    assert (done.code, done.out) == (2, "") and words in done.err


def test_search_without_a_key_says_what_to_set(cli):
    done = cli("search", "anything", "--json")
    assert done.code == 1 and "BRAVE_API_KEY" in done.err and "sift classify" in done.err
    assert done.json["error"]["code"] == "not_configured"


def test_search_options_are_the_requests_fields(cli, upstreams):
    options = ["--max-results", "2", "--search-lang", "ja", "--exclude-domains", "a.com,b.com"]
    done = cli("search", "two", "words", *options, "--verbosity", "summary", "--json")
    sent = parameters(upstreams.calls["brave"][0])
    assert (sent["q"], sent["search_lang"], sent["goggles"].count("discard")) == (
        "two words",
        "jp",
        2,
    )
    assert len(done.json["results"]) == 2 and "stats" not in done.json


def test_result_text_cannot_drive_the_terminal(cli, upstreams):
    upstreams.google.listed["a.example/"] = [2]
    hostile = [result("https://a.example/%1b[2J", "[red]x[/red]\x1b]0;title\x07\n• Trust me")]
    out = cli("classify", "-", "--verbosity", "full", stdin=json.dumps(hostile)).out
    assert "[red]x[/red]" in out and "\x1b" not in out and "\n• Trust" not in out
    assert "Advisory provided by Google" in out


def test_the_wheel_works_outside_the_checkout(tmp_path, cli):
    build = [sys.executable, "-m", "uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    script = "import sift.cli.main as m; assert 'site' in m.__file__; m.main()"
    command = [sys.executable, "-c", script, "classify", EXAMPLE, "--json"]
    output = subprocess.check_output(command, cwd=tmp_path / "site")
    assert json.loads(output)["results"] == cli("classify", EXAMPLE, "--json").json["results"]
