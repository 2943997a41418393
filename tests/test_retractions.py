"""The index, from the command that builds it to the notice on a result."""

import threading
import time
from types import SimpleNamespace

import httpx
import pytest

from sift.models.items import Item
from sift.models.results import read_result
from sift.pages.extraction.extract import extract_html
from sift.retractions import INDEX_NAME, downloads
from sift.settings import environment, load_settings
from sift.transport.deadline import Deadline
from sift.wiring import build_retractions
from tests.fakes.retractions import Sources, notice, table
from tests.support import actions, cautions, classify, serving

NOTICES = [
    notice("10.5555/Tea.1", 1001),
    notice("10.5555/2022/77", "1002.0"),
    notice("10.5555/a%3Cb%3E(1),c;2-x"),
    notice("unavailable", 1003, "RETRACTION"),
    notice("10.1038/s41586-020-0001-2"),
    notice("10.1101/2020.01.02.123456"),
    notice("10.5555/worry", 1004, "Expression of Concern"),
    notice("10.5555/corrected", 1005, "Correction"),
    notice("10.5555/replaced", 0, "Reinstatement"),
    notice("", 1006, "Reinstatement", "10/1/2021 0:00"),
    notice("10.5555/back", 1006, date="2/11/2021 0:00"),
    notice("10.5555/back", 1006, "Expression of concern", "1/30/2021 0:00"),
    notice("10.5555/again", 0, "Reinstatement", "2/11/2021 0:00"),
    notice("10.5555/again", 0, date="10/1/2021 0:00"),
    notice("10.5555/again", 0, "Expression of concern", "1/1/2024 0:00"),
]
RECORDS = [
    {"pmid": "1001", "pmcid": "PMC501"},
    {"pmid": "1006", "pmcid": "PMC506"},
    {"pmid": "1003"},
    {"doi": "10.5555/AGAIN", "pmcid": "PMC507"},
]
PMC = "https://pmc.ncbi.nlm.nih.gov/articles/PMC"
STANDINGS = {
    "https://doi.org/10.5555/TEA.1": "retracted",
    "https://journal.example/doi/full/10.5555/tea.1?af=R#top": "retracted",
    "https://journal.example/articles/10.5555/tea.1/full": "retracted",
    "https://journal.example/content/pdf/10.5555%2Ftea.1.pdf": "retracted",
    "https://journal.example/article/file?id=10.5555/tea.1&type=printable": "retracted",
    "https://journal.example/doi/10.5555/2022/77/a-trailing-slug": "retracted",
    "https://doi.org/10.5555/a%3Cb%3E(1),c;2-X": "retracted",
    "https://www.nature.com/articles/s41586-020-0001-2.pdf": "retracted",
    "https://www.medrxiv.org/content/10.1101/2020.01.02.123456v2.full.pdf+html": "retracted",
    "https://pubmed.ncbi.nlm.nih.gov/1002/": "retracted",
    "https://www.ncbi.nlm.nih.gov/pubmed/1003": "retracted",
    "https://europepmc.org/article/MED/1004": "concern",
    "https://doi.org/10.5555/again": "retracted",
    "https://doi.org/10.5555/back": None,
    "https://pubmed.ncbi.nlm.nih.gov/1006/": None,
    "https://doi.org/10.5555/replaced": None,
    "https://doi.org/10.5555/corrected": None,
    "https://doi.org/10.5555/notice": None,
    "https://pubmed.ncbi.nlm.nih.gov/999/": None,
    "https://pubmed.ncbi.nlm.nih.gov/0/": None,
    "https://doi.org/10.5555/tea.12": None,
    "https://doi.org/10.5555/tea.1.2": None,
    "https://pubmed.ncbi.nlm.nih.gov.other.example/1001/": None,
    f"{PMC}1001/": None,
}


def checker():
    return build_retractions(load_settings(environment()))


def item(result, tier="unknown"):
    made = Item(1, read_result(result))
    made.decision = SimpleNamespace(verdict=SimpleNamespace(tier=tier))
    return made


def check(results, tier="unknown", using=None):
    items = [item(result, tier) for result in results]
    status = (using or checker()).check(items, Deadline.after(30))
    return status, [each.notice for each in items]


def standings():
    return dict(zip(STANDINGS, check(STANDINGS)[1], strict=True))


@pytest.fixture
def sources(upstreams, env):
    return Sources(upstreams, env, NOTICES, RECORDS)


@pytest.fixture
def from_file(cli, tmp_path):
    def update(data, *options):
        (tmp_path / "notices.csv").write_bytes(data)
        return cli("retractions", "update", "--file", tmp_path / "notices.csv", *options)

    return update


def test_each_paper_is_found_by_its_url_and_stands_as_its_notices_leave_it(cli, sources):
    summary = cli("retractions", "update", "--json").json
    assert (summary["retracted"], summary["concern"], summary["pmcids"]) == (7, 1, 2)
    assert standings() == STANDINGS
    central = [f"{PMC}501/pdf/a.pdf", "https://www.ncbi.nlm.nih.gov/pmc/articles/PMC507/"]
    central += ["https://europepmc.org/articles/PMC501", f"{PMC}506/"]
    assert check(central) == ("ok", ["retracted"] * 3 + [None])


def rewritten(*dates):
    published = ("10/1/2021 0:00", "2/11/2021 0:00", "1/30/2021 0:00")
    new = dict(zip(published, dates, strict=True))
    return table([[new.get(cell, cell) for cell in row] for row in NOTICES])


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbfsep=;\r\n" + table(NOTICES, delimiter=";") + b";;;;\r\n",
        table(NOTICES, delimiter="\t", quoting=1).decode().encode("cp1252"),
        table(NOTICES, lineterminator="\r").replace(b",,\r", b"\r"),
        table(NOTICES).replace(b"1002.0", b'"1,002"').rstrip(),
        rewritten("01/10/2021", "11/02/2021", "30/01/2021"),
        rewritten("01.10.21", "11.02.21", "30.01.21"),
        rewritten("2021-10-01 00:00:00", "2021-02-11 00:00:00", "2021-01-30 00:00:00"),
        rewritten("44470", "44238", "44226"),
    ],
    ids=range(8),
)
def test_a_copy_saved_by_a_spreadsheet_gives_the_same_index(from_file, data):
    assert from_file(data).code == 0
    assert standings() == STANDINGS


@pytest.mark.parametrize(
    ("download", "words"),
    [
        ((200, b"<!DOCTYPE html><title>Sign in</title>"), "begins '<!DOCTYPE html>"),
        ((200, b""), "empty"),
        ((200, table([])), "no notice"),
        ((200, table(NOTICES)[:-30]), "cut short"),
        ((200, table(NOTICES).replace(b"OriginalPaperDOI", b"DOI")), "no column OriginalPaperDOI"),
        ((200, table(NOTICES).replace(b",Retraction,", b",Pulled,")), "unknown RetractionNature"),
        ((200, table(NOTICES[:3])), "3 papers, and the current index 11"),
        ((200, rewritten("soon", "44238", "44226")), "the date 'soon'"),
        ((404, b""), "HTTP 404"),
        ((302, b"", {"Location": "/moved.csv"}), "too many redirects"),
    ],
    ids=range(10),
)
def test_a_bad_download_never_replaces_a_good_index(cli, sources, tmp_path, download, words):
    cli("retractions", "update")
    good, sources.download = (tmp_path / "data" / INDEX_NAME).read_bytes(), download
    done = cli("retractions", "update")
    assert done.code == 1 and words in done.err and "unchanged" in done.err
    assert [path.read_bytes() for path in (tmp_path / "data" / "retractions").iterdir()] == [good]


def test_a_list_that_has_shrunk_is_taken_only_by_force(from_file):
    from_file(table(NOTICES))
    assert from_file(table(NOTICES[:1])).code == 2
    assert from_file(table(NOTICES[:1]), "--force", "--json").json["retracted"] == 1


def test_a_file_uses_no_network_and_keeps_the_pmcids_that_still_apply(
    cli, sources, upstreams, from_file
):
    cli("retractions", "update")
    upstreams.calls.clear()
    from_file(table([*NOTICES, notice("10.5555/again", 0, "Reinstatement", "1/1/2025 0:00")]))
    assert not upstreams.calls
    assert check([f"{PMC}501", f"{PMC}507"]) == ("ok", ["retracted", None])


def test_europe_pmc_is_called_by_default_but_not_beside_a_mirror(cli, sources, env, monkeypatch):
    monkeypatch.setattr(downloads, "CSV_URL", sources.variables["SIFT_RETRACTIONS_URL"])
    monkeypatch.setattr(downloads, "EUROPE_PMC_URL", sources.variables["SIFT_EUROPE_PMC_URL"])
    env(SIFT_EUROPE_PMC_URL="")
    assert cli("retractions", "update", "--json").json["pmcids"] == 0
    env(SIFT_RETRACTIONS_URL="")
    assert cli("retractions", "update", "--json").json["pmcids"] == 2


def test_a_failure_of_europe_pmc_loses_nothing_else(cli, sources):
    sources.failing_page = 1
    done = cli("retractions", "update")
    assert done.code == 0 and "Europe PMC failed" in done.err and standings() == STANDINGS
    sources.failing_page = 0
    cli("retractions", "update")
    assert check([f"{PMC}501", f"{PMC}507"]) == ("ok", ["retracted", None])


def test_a_running_process_follows_the_index_and_outlives_its_damage(from_file, tmp_path):
    running, urls = checker(), ["https://doi.org/10.5555/tea.1", "https://doi.org/10.5555/worry"]
    assert check(urls, using=running) == ("disabled", [None, None])
    from_file(table(NOTICES[:1]))
    assert check(urls, using=running) == ("ok", ["retracted", None])
    from_file(table(NOTICES))
    assert check(urls, using=running) == ("ok", ["retracted", "concern"])
    (tmp_path / "data" / INDEX_NAME).write_bytes(b"damaged")
    assert check(urls, using=running) == ("ok", ["retracted", "concern"])
    assert check([{"url": urls[0], "title": "RETRACTED: Tea"}]) == ("failed", ["retracted"])
    assert check(["https://blog.example/10.5/tea"]) == (None, [None])
    assert from_file(table(NOTICES)).code == 0 and check(urls)[0] == "ok"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("citation_doi", "doi:10.5555/TEA.1"),
        ("citation_pmid", "1002"),
        ("citation_pmcid", "PMC501"),
        ("citation_title", "RETRACTED: Tea"),
    ],
)
def test_a_page_names_its_paper(cli, sources, name, value):
    cli("retractions", "update")
    paper = item("https://journal.example/pii/S1", "peer_reviewed")
    html = f'<meta name="{name}" content="{value}"><p>{"Tea was given to adults. " * 40}'
    paper.subject = paper.result.as_read(
        extract_html(html, paper.result.address, Deadline.after(30))
    )
    assert (checker().check([paper], Deadline.after(30)), paper.notice) == ("ok", "retracted")


TITLES = {
    "RETRACTED: Tea and memory": "retracted",
    "RETRACTED ARTICLE: Tea and memory": "retracted",
    "Frontiers | Retracted: Tea and memory": "retracted",
    "[Retracted] Tea and memory": "retracted",
    "Tea and memory (Retracted article. See vol. 3)": "retracted",
    "WITHDRAWN: Tea and memory": "retracted",
    "Expression of concern: Tea and memory": "concern",
    'Editorial Expression of Concern for "Tea and memory"': "concern",
    "Retracted eardrum: causes and treatment": None,
    "RETRACTED EARDRUM IN CHILDREN": None,
    "Retracted articles: why they are still cited": None,
    "Withdrawn behaviour in toddlers": None,
    "Tea study retracted: what went wrong": None,
    "Expression of concern issued over tea study": None,
    "Expression of concern for others in toddlers": None,
    "Retraction Note: Tea and memory": None,
}


def test_a_title_counts_with_no_index_when_the_word_is_a_label():
    papers = [{"url": "https://journal.example/1", "title": title} for title in TITLES]
    status, notices = check(papers, "peer_reviewed")
    assert (status, dict(zip(TITLES, notices, strict=True))) == ("disabled", TITLES)


def test_news_of_a_retraction_is_not_retracted():
    story = {"url": "https://paper.example/tea", "title": "Retracted: how a tea study fell apart"}
    assert check([story], "independent_editorial") == (None, [None])
    assert check([story | {"url": "https://www.nature.com/articles/d41586-1"}])[1] == [None]
    copy = {"url": "https://copies.example/1", "title": "(PDF) RETRACTED ARTICLE: Tea"}
    assert check([copy], "ugc") == ("disabled", ["retracted"])


def test_a_reply_carries_the_notices_and_a_new_index_is_used_at_once(from_file):
    papers = [f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" for pmid in (1001, 1004, 1006)]
    assert classify(papers)["retraction_check"] == "disabled"
    from_file(table(NOTICES))
    body = classify(papers)
    assert (body["retraction_check"], cautions(body)) == ("ok", [["retracted"], ["concern"], []])


PAPER = "http://doi.org/10.5555/tea.1"


@pytest.mark.parametrize(
    ("variables", "is_built"),
    [({}, True), ({"SIFT_RETRACTIONS": "off"}, False), ({"SIFT_PAGES": "off"}, False)],
)
def test_an_audit_builds_the_index_unless_told_not_to(
    upstreams, web, env, cli, variables, is_built
):
    Sources(upstreams, env, NOTICES)
    env(**{"SIFT_RETRACTIONS": "on"} | variables)
    cli("audit", "-", stdin="http://www.epa.gov/radon")
    assert "mirror" not in upstreams.calls
    assert ("retracted" in cautions(cli("audit", "-", "--json", stdin=PAPER).json)[0]) == is_built
    assert ("mirror" in upstreams.calls) == is_built


def test_an_old_index_is_renewed_and_a_fresh_one_is_not(upstreams, web, env, cli, later):
    Sources(upstreams, env, NOTICES)
    env(SIFT_RETRACTIONS="on")
    counts = []
    for seconds in (0, 7200, 86_400):
        later(seconds)
        cli("audit", "-", stdin=PAPER)
        counts.append(sum(call.target == "/notices.csv" for call in upstreams.calls["mirror"]))
    assert counts == [1, 1, 2]


def test_a_gate_cannot_pass_when_the_index_cannot_be_built(upstreams, web, env, cli):
    Sources(upstreams, env, NOTICES).download = (404, b"")
    env(SIFT_RETRACTIONS="on")
    web.pages[PAPER] = (403, "", {})
    done = cli("audit", "-", "--fail-on", "block", "--json", stdin=PAPER)
    assert done.code == 1 and "not_checked" in cautions(done.json)[0]


def test_a_server_builds_the_index_while_it_answers(upstreams, env):
    sources, asked = Sources(upstreams, env, NOTICES), threading.Event()
    upstreams.faults["mirror"] = lambda call: asked.wait(60) and sources._answer(call)
    env(SIFT_RETRACTIONS="on")
    with serving() as (url, _):

        def check():
            return httpx.post(f"{url}/classify", json={"results": [PAPER]}, timeout=30).json()

        assert check()["retraction_check"] == "disabled"
        asked.set()
        for _ in range(600):
            if (body := check())["retraction_check"] == "ok":
                break
            time.sleep(0.1)
    assert actions(body) == ["block"]
