"""An audit's scholarly references, against stand-ins for the registries."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sift.references.compare import compare
from tests.citation_styles import WITH_A_TITLE, WITH_NO_TITLE, record_of
from tests.support import actions, cautions

TITLE = "Measuring the tide in shallow harbours"
TIDES = f"Ames, B., & Müller, C. (2020). {TITLE}. *Marine Letters*, 3(2), 1-9."
DOI = "10.5555/tide.1"


@pytest.fixture
def registries(upstreams, web):
    upstreams.registries.add(DOI, TITLE, ["Ames", "Müller"], 2020)
    return upstreams.registries


@pytest.fixture
def audit(cli, registries):
    def run(entries, *options):
        listed = "\n".join(f"{n}. {entry}" for n, entry in enumerate(entries, start=1))
        return cli("audit", "-", *options, stdin=f"# References\n{listed}")

    return run


def findings(done):
    return [reference["finding"] for reference in done.json["references"]]


@pytest.mark.parametrize(
    ("written", "finding"),
    [
        (TIDES, "confirmed"),
        (f"Ames B, Mueller C. {TITLE}. Mar Lett. 2021;3:1-9.", "confirmed"),
        (f"{TITLE} - Marine Letters, accessed May 3, 2025,", "confirmed"),
        ("", "confirmed"),
        (TIDES.replace(TITLE, "Sleep and memory in honey bees"), "mismatch"),
        (TIDES.replace("Ames", "Okoye").replace("Müller", "Lind"), "mismatch"),
        (TIDES.replace("2020", "2011"), "mismatch"),
        ("Okoye et al. (2011)", "not_checked"),
        ("Okoye J. Cochrane Database Syst Rev. 2011 Mar 3;3(3):CD0001.", "not_checked"),
        ("Centers for Disease Control and Prevention (2011)", "not_checked"),
        ("A recent study", "confirmed"),
        ("Background on the method:", "confirmed"),
        ("Ames and Müller's survey of harbour depths,", "not_checked"),
        (TIDES.replace("tide in shallow", "noise in fishing"), "mismatch"),
        (f"John Okoye and Mary Lind. 2020. {TITLE}.", "mismatch"),
    ],
)
def test_a_reference_is_compared_with_the_record_of_its_doi(audit, written, finding):
    done = audit([f"{written} https://doi.org/{DOI}"], "--json", "--fail-on", "reference")
    (reference,) = done.json["references"]
    assert (reference["line"], reference["finding"]) == (2, finding)
    record = {"title": TITLE, "authors": ["Ames", "Müller"], "year": 2020, "doi": DOI}
    assert reference["record"] == record
    assert done.code == (3 if finding == "mismatch" else 0)


def test_only_the_handle_system_can_say_that_a_doi_is_not_registered(audit, registries, upstreams):
    registries.add_dataset("10.48550/arXiv.2001.01234", TITLE, ["Ames"], 2020)
    registries.elsewhere.add("10.5555/other-agency")
    ids = ["arXiv:2001.01234v2", "doi:10.5555/other-agency", "doi:10.5555/invented"]
    entries = [f"{TIDES} {each}" for each in ids]
    assert findings(audit(entries, "--json")) == ["confirmed", "not_checked", "no_such_id"]
    upstreams.faults["doi"] = (404, b"<html>Blocked by your proxy</html>")
    assert findings(audit(entries[2:], "--json")) == ["not_checked"]


@pytest.mark.parametrize("fault", ["refused", "429", "500", "rubbish", "error"])
def test_a_registry_that_fails_accuses_nobody_and_passes_no_gate(audit, upstreams, fault):
    upstreams.faults["crossref"] = fault
    done = audit([f"{TIDES} doi:{DOI}"], "--json", "--fail-on", "reference")
    assert (findings(done), done.code) == (["not_checked"], 1)
    assert "a registry did not answer" in done.err


def test_every_doi_is_looked_up_wherever_it_is_written(audit, cli, registries):
    wrong = TIDES.replace(TITLE, "Sleep and memory in honey bees")
    entries = [f"{wrong} http://pub.example/doi/{DOI}/full", f"{TIDES} http://pub.example/{DOI}.x1"]
    assert findings(audit(entries, "--json")) == ["mismatch", "not_checked"]
    two = [f"{TIDES} doi:{DOI}, doi:10.5555/invented"]
    assert findings(audit(two, "--json")) == ["confirmed", "no_such_id"]
    inline = f'We rely on ["Sleep and memory in honey bees"](https://doi.org/{DOI}) for this.'
    assert findings(cli("audit", "-", "--json", stdin=inline)) == ["mismatch"]


def test_a_group_in_the_record_may_be_cited_by_its_members(audit, registries):
    registries.add(DOI, TITLE, [], 2020, author=[{"name": "The Tides Collaborative Group"}])
    assert findings(audit([f"{TIDES} doi:{DOI}"], "--json")) == ["confirmed"]


def test_a_record_may_lack_its_year_and_its_authors(audit, registries):
    registries.add(DOI, TITLE, [], None)
    (reference,) = audit([f"{TIDES} doi:{DOI}"], "--json").json["references"]
    assert (reference["finding"], reference["record"]) == (
        "confirmed",
        {"title": TITLE, "doi": DOI},
    )


def test_a_search_is_made_only_on_request_and_a_near_hit_is_no_record(audit, upstreams, env):
    entries = [TIDES, TIDES.replace(TITLE, "Measuring the wind in deep valleys")]
    assert "search for the 2 with no identifier" in " ".join(audit(entries).out.split())
    assert not upstreams.calls["crossref"]
    env(SIFT_CONTACT_EMAIL="me@example.org")
    done = audit(entries, "--look-up", "--json", "--fail-on", "reference")
    assert (findings(done), done.code) == (["confirmed", "no_record"], 0)
    assert upstreams.calls["crossref"][0].params["mailto"] == ["me@example.org"]


def test_no_registry_is_asked_faster_than_it_allows(audit, registries):
    for n in range(7):
        registries.add(f"10.5555/{n}", TITLE, ["Ames"], 2020)
    entries = [*(f"{TIDES} doi:10.5555/{n}" for n in range(7)), TIDES, TIDES]
    assert findings(audit(entries, "--look-up", "--json")) == ["confirmed"] * 9
    assert registries.turned_away == 0


def test_no_registry_is_asked_when_no_page_may_be_read(audit, upstreams, env):
    entries = [f"{TIDES} doi:{DOI}"]
    assert findings(audit(entries, "--no-read", "--look-up", "--json")) == ["not_checked"]
    env(SIFT_PAGES="off")
    assert audit(entries, "--look-up", "--fail-on", "reference").code == 1
    assert not upstreams.calls["crossref"]


def test_a_retraction_in_the_record_blocks_the_link(audit, registries):
    registries.works[DOI]["updated-by"] = [{"type": "retraction", "DOI": "10.5555/notice"}]
    body = audit([f"{TIDES} doi:{DOI}"], "--json").json
    assert "retracted" in cautions(body)[0] and actions(body) == ["block"]
    assert "reference: retracted" in audit([f"{TIDES} doi:{DOI}"]).out


@pytest.mark.parametrize(
    ("title", "finding"), [(TITLE, "confirmed"), ("Sleep and memory in honey bees", "mismatch")]
)
def test_a_paper_on_pubmed_is_compared_with_its_page(audit, web, title, finding):
    url = "http://pubmed.ncbi.nlm.nih.gov/31234567/"
    web.pages[url] = f"<title>{title} - PubMed</title><p>" + "We measured it every hour. " * 30
    assert findings(audit([f"{TIDES} {url}"], "--json")) == [finding]


def test_a_bare_pmid_is_a_link_and_a_reference(audit):
    body = audit([f"{TIDES} PMID: 31234567."], "--no-read", "--json").json
    assert "pubmed.ncbi.nlm.nih.gov/31234567" in body["results"][0]["url"]
    assert len(body["references"]) == 1


_words = st.sampled_from("tide harbour sleep memory glacier protein network soil inflation".split())
_names = st.sampled_from(["Ana Ames", "J. R. Okoye", "Wei Zhang", "Zoë Müller-Lind", "Sean O'Neil"])
_works = st.fixed_dictionaries(
    {
        "title": st.lists(_words, min_size=2, max_size=7).map(lambda w: " ".join(w).capitalize()),
        "author": st.lists(_names, min_size=1, max_size=8).map(" and ".join),
        "year": st.integers(1950, 2026).map(str),
        "journal": st.sampled_from(["Nature", "ICML", "Journal of Applied Soil Ecology"]),
    }
)


@given(_works, _works)
def test_neither_a_true_reference_nor_one_without_a_title_is_accused(work, other):
    for style in WITH_A_TITLE:
        assert compare(style(work).replace("*", ""), record_of(work)) == "same"
    for style in WITH_NO_TITLE:
        assert compare(style(work), record_of(other)) in ("same", "unclear")
