"""An audit ties each citation to its sentence, and checks the sentence."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sift
from sift.citations.files import identity
from sift.documents.load import load
from sift.inputs.files import UserFile

A, B, C = (f"http://{name}.example/report" for name in "abc")
LIST = f"\n\n## Sources\n1. First {A}\n2. Second {B}\n3. Third {C}\n"
FERRY, PIER = "The ferry carried 41,200 passengers in 2024.", "The new pier opened in spring."
WRONG = FERRY.replace("41,200", "48,000")
PAGE = "<title>Harbour report</title><article><p>{}</p>" + "<p>Boats come and go all day.</p>" * 20


@pytest.fixture
def pages(web):
    web.pages |= {A: PAGE.format(FERRY), B: PAGE.format(PIER), C: PAGE.format("Nothing.")}
    return web


@pytest.fixture
def tied(cli):
    def run(report):
        body = cli("audit", "-", "--no-read", "--json", stdin=report).json
        return [(claim["line"], claim["claim"], claim["urls"]) for claim in body["claims"]]

    return run


@pytest.mark.parametrize(
    ("report", "urls"),
    [
        (f"The [ferry]({A}) carried 41,200 passengers in 2024.", [A]),
        (f"{FERRY[:-1]} ([Harbour report]({A})).", [A]),
        (f"{FERRY} Source: {A}", [A]),
        (f"{FERRY[:-1]} [1].{LIST}", [A]),
        (f"{FERRY} [1, 2]{LIST}", [A, B]),
        (f"{FERRY[:-1]} [1-3].{LIST}", [A, B, C]),
        (f"{FERRY}[2][3]{LIST}", [B, C]),
        (f"{FERRY}[^x]\n\n[^x]: Harbour report, {B}", [B]),
        (rf"{FERRY[:-1]}[\[1\]]({C}).", [C]),
        (f"{FERRY}3 Nobody cites this.{LIST}", [C]),
        (f"- {FERRY} [1]\n- Nobody cites this.{LIST}", [A]),
        (f"| {FERRY} [2] |\n|---|{LIST}", [B]),
        (f'<html><p>{FERRY}<sup><a href="{A}">1</a></sup></p>', [A]),
        (f"{FERRY}[^1][^2]\n\n[^1]: {A}\n\n[^2]: {B}", [A, B]),
        (f"{FERRY}[1][2]\n\n[1]: {A}\n[2]: {B}", [A, B]),
        (f"{FERRY}[^1]\n\n[^1]: {A}/New figures/in 2024.pdf", [f"{A}/New%20figures/in%202024.pdf"]),
        (f"{FERRY} [4]\n\n# Sources\n[\\[4\\]]({B}) Harbour", [B]),
        (f"{FERRY} {A}/_drafts/a_b_", [f"{A}/_drafts/a_b_"]),
        (f"The ferry carried [41,200]({A}) passengers in [2024]({B}).", [A, B]),
        (f"{FERRY}\n\nSource: [Harbour]({A})", [A]),
        (f"- {FERRY}\n  - Source: [Harbour]({A})", [A]),
        (f"> {FERRY}\n> — [The harbour master]({A})", [A]),
        (f"{FERRY[:-1]}².{LIST}", [B]),
        (f"{FERRY[:-1]}<sup>2</sup>.{LIST}", [B]),
        (f"{FERRY[:-1]} [2, p. 14].{LIST}", [B]),
        (f"{FERRY[:-1]} [Source 3].{LIST}", [C]),
        (f"{FERRY} [1]–[3]{LIST}", [A, B, C]),
        (f"{FERRY} [Ames20]\n\n# References\n[Ames20] Harbour. {A}", [A]),
        (f"{FERRY} [Harbour Report 2019]({A}) Nobody cites this.", [A]),
        (f"{FERRY[:-1]} ([Ames, 2019]({A}); [Lee, 2018]({B})).", [A, B]),
        (f"{FERRY} [2]\n\n## References\n### Official\n1. {A}\n### Press\n2. {B}\n## Also", [B]),
        (f"{FERRY} [2]\n\n## Notes\n1. {A}\n1. {B}\n\nWritten in May.", [B]),
        (f'<html><p>{FERRY} [5]</p><h2>Sources</h2><ol start="5"><li>{A}</ol>', [A]),
        (f"<html><p>{FERRY.replace('41,200', '<code>41,200</code>')} {A}</p>", [A]),
        (f"The ferry carried 41,200 passengers\n[1] in 2024.{LIST}", [A]),
        (f"The ferry \x1b\x07carried 41,200 passengers in 2024. {A}", [A]),
    ],
    ids=range(36),
)
def test_each_style_of_citation_leads_from_the_sentence_to_its_sources(tied, report, urls):
    assert tied(report) == [(1, FERRY, urls)]


@pytest.mark.parametrize(
    "text",
    [
        "Prices rose by 1.3 per cent under version 2.1 of the rules.",
        "It is shown in Fig.3 and in vol.2 of the series.",
        "The first item is `items[1]` in the list.",
        "It lies in the range [1, 3], and is stored as a[2] there.",
        f"See [the manual]({A}).",
        f"For more details, see {A}.",
        f"The full data is available at {A}.",
    ],
)
def test_decimals_code_and_pointers_are_no_claims(tied, text):
    assert tied(text + LIST) == []


@pytest.mark.parametrize(
    "text",
    [
        "However, U.S. sales fell 12% in 2023",
        "Meanwhile, Apple, and Google paid $9 billion in 2022",
        "Ames et al. (2020), in a large trial, found a fall of 48%",
        "Download speeds rose sharply last year",
        "Microplastics are found in human blood",
        "Only 12 beds are available",
        "| Dover | 48,000 |",
    ],
)
@pytest.mark.parametrize("citation", [f"[1]{LIST}", f"([Report]({A}))"])
def test_prose_is_not_taken_for_a_reference_or_a_pointer(tied, text, citation):
    assert [urls for *_, urls in tied(f"{text} {citation}")] == [[A]]


def test_each_section_may_have_its_own_list_of_sources(tied):
    second = f"**Pier**\n\n{PIER} [1]\n\nSources:\n1. {B}\n\nThe [ferry]({C}) is new this year."
    claims = tied(f"{FERRY} [1]\n\nSources:\n1. {A}\n\n{second}")
    assert [urls for *_, urls in claims] == [[A], [B], [C]]


def test_a_marker_at_the_end_of_a_paragraph_covers_the_sentences_before_it(cli, pages, tied):
    report = f"# Title\n\n{WRONG}\nOur readers love a picnic. {PIER}[1]{LIST}"
    assert [(line, urls) for line, _, urls in tied(report)] == [(3, [A]), (4, [A]), (4, [A])]
    claims = cli("audit", "-", "--json", stdin=report).json["claims"]
    assert [c["finding"] for c in claims] == ["details_missing", "not_checked", "not_found"]


def test_a_claim_is_checked_against_all_its_sources_and_each_page_is_fetched_once(cli, pages):
    both = "The ferry carried 41,200 passengers, and the new pier opened in spring"
    done = cli("audit", "-", "--json", stdin=f"{both} [1, 2].\n\n{WRONG} [1]{LIST}")
    good, bad = done.json["claims"]
    assert (good["finding"], bad["finding"]) == ("passage_found", "details_missing")
    assert (bad["line"], bad["missing"]) == (3, ["48,000"]) and FERRY in bad["evidence"][0]["text"]
    assert [result.get("never_cited") for result in done.json["results"]] == [None, None, True]
    assert pages.urls.count(A) == 1


def test_a_claim_may_cite_pages_that_are_read_far_apart(cli, pages):
    between = " ".join(f"http://s{n}.example/" for n in range(120))
    report = f"{A}\n\n{between}\n\n{B}\n\n{PIER} ([1]({A}), [2]({B}))\n\n{WRONG} [1]({A})"
    claims = cli("audit", "-", "--json", stdin=report).json["claims"]
    assert [claim["finding"] for claim in claims] == ["passage_found", "details_missing"]


def test_a_person_sees_the_totals_and_then_the_sentence_beside_what_the_page_says(cli, pages):
    gone = "http://www.cdc.gov/made-up"
    report = f"{PIER} [2]\n\n{WRONG} [1]\n\nRadon is harmless ([CDC]({gone})).{LIST}"
    out = " ".join(cli("audit", "-", stdin=report).out.split())
    assert out.startswith("3 claims: 1 with a figure, date or quotation missing, 1 not checked, 1")
    shown = ["line 5 · DEAD", f"web.archive.org/web/{gone}", "line 3 · details", "»41,200«"]
    assert sorted(shown, key=out.index) == shown
    assert "Harbour report" in out and PIER not in out


@pytest.mark.parametrize(
    ("report", "code"),
    [
        (f"{FERRY} [1]{LIST}", 0),
        (f"{WRONG} [1]{LIST}", 3),
        (f"{PIER} [3]{LIST}", 3),
        (f"{FERRY} [1] {PIER} [7]{LIST}", 3),
        (f"{FERRY} [1] {PIER} [2](http://gone.example/){LIST}", 1),
        (f"{WRONG[:-1]} (Ames, 2020).{LIST}", 1),
        (f"{FERRY[:-1]} (Ames, 2019), as Table 3 shows [1].{LIST}", 0),
    ],
    ids=range(7),
)
def test_the_claim_gate(cli, pages, report, code):
    assert cli("audit", "-", "--fail-on", "claim", stdin=report).code == code


@pytest.mark.parametrize("marker", ["\ue200cite\ue202turn0search3\ue201", "citeturn0search3"])
def test_a_chatgpt_export_without_addresses_is_named_and_passes_no_gate(cli, marker):
    report = f"{FERRY} {marker}\n\n{PIER}{marker}"
    assert "Export it from ChatGPT" in " ".join(cli("audit", "-", stdin=report).out.split())
    unresolved = cli("audit", "-", "--json", stdin=report).json["unresolved"]
    assert unresolved == [{"line": line, "marker": "citeturn0search3"} for line in (1, 3)]
    for gate in ("block", "tag", "dead", "claim", "reference"):
        assert cli("audit", "-", "--fail-on", gate, stdin=report).code


def test_the_words_that_a_link_quotes_are_looked_for(cli, pages):
    held, lost = "The%20ferry%20carried,in%202024", "The%20ferry%20sank"
    report = "\n\n".join(f"{FERRY}[1]({A}#:~:text={words})" for words in (held, lost))
    first, second = cli("audit", "-", "--json", stdin=report).json["claims"]
    assert "link_text_missing" not in first and "The ferry sank" in str(second["link_text_missing"])


def test_an_llm_decides_the_claims_of_an_audit(cli, pages, llm, env):
    env(SIFT_JUDGE="llm")
    llm.llm.rule = lambda fields: {"finding": "supported", "quote": FERRY}
    (claim,) = cli("audit", "-", "--json", stdin=f"{FERRY} [1]({A})").json["claims"]
    assert claim["finding"] == "supported"


def test_the_table_of_claims_has_the_worst_first_and_runs_no_formula(cli, pages):
    report = f"{PIER} [2]\n\n={WRONG} [1]{LIST}"
    rows = list(csv.DictReader(io.StringIO(cli("audit", "-", "--claims-csv", stdin=report).out)))
    assert [(row["line"], row["missing"]) for row in rows] == [("3", "48,000"), ("1", "")]
    assert rows[0]["claim"] == f"'={WRONG}"


def test_python_returns_what_json_prints(cli, pages, tmp_path):
    (file := tmp_path / "report.md").write_text(f"{WRONG} [1]{LIST}")
    printed, returned = cli("audit", file, "--json").json, sift.audit(file)
    assert returned.keys() == printed.keys() and returned["claims"] == printed["claims"]


_pieces = ["Ferries run daily", ". ", "\n", "\n\n", "[1]", "[^a]", "[2-4]", f"[x]({A})", "|", "- "]
_pieces += [".3 ", "`", "(", ")", "<sup>2</sup>", "# Sources\n", "1. ", A, "\\", "[", "【1†L2】"]
_pieces += [f'<img src="{B}">', f'<a href="{C}">here</a>']


@given(st.lists(st.sampled_from(_pieces), max_size=25).map("".join))
def test_any_report_gives_sentences_on_its_own_lines_and_invents_no_address(text):
    document = load(UserFile("report.md", f"Notes\n{text}".encode()))
    for sentence in document.report.sentences:
        assert set(map(identity, sentence.urls)) <= {identity(url) for url, _ in document.links}
        assert 1 <= sentence.line <= text.count("\n") + 2
