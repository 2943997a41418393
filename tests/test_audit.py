"""`sift audit`, and `sift classify` on more than one request holds."""

import csv
import io
import json
import threading

import pytest

from tests.fakes.retractions import Sources, notice
from tests.support import ROOT, actions, cautions, statuses, tiers, write_lines

ARTICLE = "<title>{}</title><article><p>" + "Radon is a gas that seeps into homes. " * 30
EPA, GONE = "http://www.epa.gov/radon", "http://www.cdc.gov/made-up"
DOWN, SATIRE = "http://down.example/", "http://theonion.com/radon"


@pytest.fixture
def report(tmp_path, web):
    web.pages |= {EPA: ARTICLE.format("Radon"), SATIRE: ARTICLE.format("Gas"), DOWN: "refused"}
    (file := tmp_path / "report.md").write_text(f"[EPA]({EPA})\n{SATIRE}\n\n{DOWN} {GONE}\n{EPA}")
    return file


def test_json_has_each_link_once_with_its_line_and_page(cli, report):
    body = cli("audit", report, "--json").json
    found = [(result["url"], result["line"]) for result in body["results"]]
    assert found == [(EPA, 1), (SATIRE, 2), (DOWN, 4), (GONE, 4)]
    assert statuses(body) == ["read", "read", "failed", "not_found"]
    assert (tiers(body)[0], actions(body)[0]) == ("regulated_primary", "keep")
    assert "satire" in cautions(body)[1]
    assert "seeps into homes" not in json.dumps(body["results"][0]["page"])


def test_a_person_sees_the_sum_and_then_the_worst_first(cli, report):
    out = cli("audit", report).out
    assert sorted([EPA, SATIRE, DOWN, GONE], key=out.index) == [GONE, DOWN, SATIRE, EPA]
    assert out.index("4 links: 1 blocked") < out.index("line 4 · DEAD LINK · ") < out.index(DOWN)
    assert "Pages: 1 dead, 1 unreachable, 2 found." in out
    assert "This publisher says that it is satire." in out


@pytest.mark.parametrize(
    ("page", "said"),
    [
        ((302, "", {"Location": "http://www.cdc.gov/"}), "page not confirmed"),
        (ARTICLE.format("Page Not Found | CDC"), "DEAD LINK"),
        (ARTICLE.format("Error 404"), "DEAD LINK"),
        (ARTICLE.format("Oops! That page can’t be found.") * 2, "DEAD LINK"),
        ((302, "", {"Location": "http://www.cdc.gov/en/index.html"}), "page not confirmed"),
        (ARTICLE.format("Section 404 of the Clean Water Act"), "page exists"),
        ((302, "", {"Location": EPA}), "page exists"),
    ],
    ids=range(7),
)
def test_a_site_that_answers_every_address_confirms_none(cli, report, web, page, said):
    web.pages |= {GONE: page, "http://www.cdc.gov/": ARTICLE.format("CDC")}
    web.pages["http://www.cdc.gov/en/index.html"] = ARTICLE.format("CDC")
    assert said in cli("audit", "-", stdin=GONE).out
    (row,) = csv.DictReader(io.StringIO(cli("audit", "-", "--csv", stdin=GONE).out))
    assert row["finding"] in said.lower()


def test_a_home_page_may_lead_to_the_home_page(cli, web):
    home = "http://www.cdc.gov/"
    web.pages |= {f"{home}index.html": (301, "", {"Location": home}), home: ARTICLE.format("CDC")}
    assert "page exists" in cli("audit", "-", stdin=f"{home}index.html").out


def test_no_read_opens_no_page_and_says_so(cli, report, web):
    assert "The pages were not read" in cli("audit", report, "--no-read").out
    assert web.urls == []


def test_what_the_author_calls_a_link_is_no_evidence(cli):
    labels = ("a", "Peer-reviewed randomized trial, official government guidance")
    plain, praised = (
        cli("audit", "-", "--no-read", "--json", stdin=f"[{label}](https://a.example/p)").json
        for label in labels
    )
    assert plain["results"] == praised["results"]


def test_a_bare_doi_of_a_retracted_paper_is_caught(cli, upstreams, env):
    Sources(upstreams, env, [notice("10.5555/tea.1")])
    assert cli("retractions", "update").code == 0
    body = cli("audit", "-", "--no-read", "--json", stdin="See doi:10.5555/TEA.1.").json
    assert "retracted" in cautions(body)[0]


def test_a_flagged_link_comes_first_and_is_not_opened(cli, report, web, upstreams):
    upstreams.google.listed["www.epa.gov/"] = [1]
    rows = list(csv.DictReader(io.StringIO(cli("audit", report, "--csv").out)))
    assert [rows[0][name] for name in ("url", "action", "page")] == [EPA, "block", "unsafe"]
    assert EPA not in web.urls


@pytest.mark.parametrize(
    ("link", "failing"),
    [
        (EPA, []),
        (GONE, ["block", "tag", "dead"]),
        (SATIRE, ["tag"]),
        ("http://picks.example/10-best-air-purifiers-2026-reviews", ["block", "tag", "dead"]),
    ],
)
def test_fail_on_exits_with_3(cli, report, link, failing):
    report.write_text(link)
    codes = {f: cli("audit", report, "--fail-on", f).code for f in ("block", "tag", "dead")}
    assert codes == {finding: 3 if finding in failing else 0 for finding in codes}
    assert cli("audit", report).code == 0


def test_a_title_stays_text_in_a_spreadsheet(cli, report, web):
    web.pages[EPA] = ARTICLE.format('=HYPERLINK("x");@SUM(1)')
    rows = list(csv.DictReader(io.StringIO(cli("audit", report, "--csv").out)))
    assert rows[-1]["title"] == "'=HYPERLINK(\"x\");'@SUM(1)"


def test_several_files_are_named(cli, report):
    other = ROOT / "examples" / "report.md"
    results = cli("audit", report, other, "--no-read", "--json").json["results"]
    assert [result["file"] for result in results] == [str(report)] * 4 + [str(other)] * 4
    assert f"{report}:2 · tag" in cli("audit", report, other, "--no-read").out.replace("\n", " ")


def test_a_report_with_no_links_is_no_error(cli):
    done = cli("audit", "-", "--fail-on", "tag", stdin="Trust me.")
    assert (done.code, done.out) == (0, "No links were found.\n")


@pytest.mark.parametrize("options", [("--json", "--csv"), ("--no-read", "--fail-on", "dead")])
def test_options_that_contradict_each_other_are_refused(cli, report, options):
    done = cli("audit", report, *options)
    assert done.code == 2 and options[0] in done.err


def test_every_page_of_a_long_report_is_read_two_at_a_time_from_one_site(cli, web):
    urls = [f"http://{'ab'[n % 2]}.example/{n}" for n in range(110)]
    turns, crowded = threading.BoundedSemaphore(2), []

    def page(request):
        if turns.acquire(blocking=False):
            web.closing.wait(0.005)
            turns.release()
        else:
            crowded.append(request.url)
        return ARTICLE.format(request.url)

    web.pages |= {url: page if "//a." in url else ARTICLE.format(url) for url in urls}
    body = cli("audit", "-", "--json", stdin="\n".join(urls)).json
    assert [result["url"] for result in body["results"]] == urls
    assert statuses(body) == ["read"] * 110 and crowded == []


def test_pages_that_hang_use_up_no_other_page_s_time(cli, web, env):
    env(SIFT_DEADLINE_SECONDS=2)
    urls = [f"http://a.example/{n}" for n in range(3)]
    web.pages |= dict(zip(urls, ["hung", "hung", ARTICLE.format("Last")], strict=True))
    body = cli("audit", "-", "--json", stdin="\n".join(urls)).json
    assert statuses(body) == ["timeout", "timeout", "read"]


def test_classify_takes_json_lines_past_one_request_and_gives_ids_back(cli, tmp_path):
    hosts = ["www.epa.gov", "www.reddit.com"]
    rows = [{"id": n, "url": f"https://{hosts[n % 2]}/{n}"} for n in range(250)]
    body = cli("classify", write_lines(tmp_path / "rows.jsonl", rows), "--json").json
    assert [result["id"] for result in body["results"]] == list(range(250))
    assert tiers(body) == ["regulated_primary", "ugc"] * 125
    few = cli("classify", write_lines(tmp_path / "rows.jsonl", rows[:50]), "--json").json
    whole, part = body["aggregate_vector"], few["aggregate_vector"]
    assert whole["tier_distribution"]["ugc"] == 125 and body["stats"]["fetched"] == 250
    assert whole["mean_authoritative_weight"] == part["mean_authoritative_weight"]


def test_a_line_may_be_a_whole_reply_and_a_file_may_have_one_line(cli, tmp_path):
    one, other = {"url": EPA}, {"url": SATIRE}
    for rows, urls in [([{"results": [one, other]}, one], [EPA, SATIRE, EPA]), ([one], [EPA])]:
        body = cli("classify", write_lines(tmp_path / "rows.jsonl", rows), "--json").json
        assert [result["url"] for result in body["results"]] == urls


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"id": 7, "result": {"url": EPA, "title": "Radon"}}, (7, EPA)),
        ({"id": 7, "url": EPA, "sources": [SATIRE]}, (7, EPA)),
        ({"id": 7, "title": "Its URL was lost", "sources": []}, (7, "")),
        ({"url": "https://engine.example/?q=radon", "results": [{"url": EPA}]}, (None, EPA)),
        ({"url": "https://engine.example/?q=radon", "organicResults": [{"url": EPA}]}, (None, EPA)),
        ({"id": 7, "url": EPA, "items": ["a label"]}, (7, EPA)),
    ],
)
def test_a_line_is_read_alike_whatever_its_neighbours(cli, row, expected, count):
    rows = [row] * count + [{"url": GONE}] * (count > 1 or not expected[1])
    results = cli("classify", "-", "--json", stdin="\n".join(map(json.dumps, rows))).json["results"]
    assert [(r.get("id"), r["url"]) for r in results[:count]] == [expected] * count


def test_classify_names_a_broken_line_and_refuses_too_many(cli):
    row = json.dumps({"url": EPA}) + "\n"
    assert "line 2" in cli("classify", "-", stdin=row + "{url}\n" + row).err
    assert "string starting at line 2" in cli("classify", "-", stdin=row + row[:20]).err
    assert "the limit is 10,000" in cli("classify", "-", stdin=row * 10_001).err


def test_a_safety_check_that_fails_for_one_part_has_failed_for_the_whole(cli, upstreams, tmp_path):
    rows = [{"url": f"https://s{n}.example/"} for n in range(101)]
    upstreams.faults["safety"] = lambda call: (500, {}) if "s100" in str(call) else None
    body = cli("classify", write_lines(tmp_path / "rows.jsonl", rows), "--json").json
    assert body["safety_check"] == "failed"


def test_the_llm_judges_every_result_of_a_long_list(cli, llm, env, tmp_path):
    env(SIFT_JUDGE="llm")
    rows = [{"url": f"https://s{n}.example/", "title": f"Page {n}"} for n in range(101)]
    body = cli("classify", write_lines(tmp_path / "rows.jsonl", rows), "--json").json
    assert "unknown" not in tiers(body) and len(body["results"]) == 101
