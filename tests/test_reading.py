"""Reading pages, through each entry point."""

import json
import subprocess
import sys
import threading

import pytest

import sift
from tests.fakes.brave import result
from tests.fakes.llm import shown, verdict
from tests.support import (
    ROOT,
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

A, B = "http://ugc.a.example/radon", "http://affiliate.b.example/radon"
FILLER = "<p>The quarry town of Zanzibar Falls holds its market in square number {} each week.</p>"
ANSWER = "Seal the cracks in the floor to keep radon out of the house."


def page(body=f"<p>{ANSWER}</p>", title="Radon at home", head=""):
    filler = "".join(map(FILLER.format, range(30)))
    return (
        f"<html><head><title>{title}</title>{head}</head>"
        f"<body><article>{filler}<h2>Mending it</h2>{body}</article></body></html>"
    )


@pytest.fixture
def site(web):
    web.pages.update({A: page(), B: page()})
    return web


def fetched(web):
    return [request.url for request in web.requests if not request.url.endswith("/robots.txt")]


def test_a_page_comes_back_as_markdown_with_what_it_says_of_itself(site):
    head = (
        '<meta name="author" content="Ann Example"><meta name="description" content="On radon.">'
        '<meta property="article:published_time" content="2025-03-04T10:00:00Z">'
    )
    site.pages[A] = page(head=head)
    (only,) = sift.read(A)["results"]
    assert only["text"].endswith(f"## Mending it\n\n{ANSWER}")
    assert only["page"] == {"status": "read", "author": "Ann Example"}
    assert (only["title"], only["description"], only["published"]) == (
        "Radon at home",
        "On radon.",
        "2025-03-04",
    )


def test_slices_join_up_to_the_whole_text(site):
    offset, slices = 0, []
    while offset is not None:
        (only,) = read([A], max_characters=700, offset=offset)["results"]
        slices.append(only["text"])
        offset = only["page"].get("next_offset")
    assert len(slices) > 3 and max(map(len, slices)) <= 700
    assert "".join(slices) == read([A])["results"][0]["text"]
    assert "text" not in read([A], offset=99_999)["results"][0]


def test_a_search_reads_its_first_results_and_judges_them_on_the_page(llm, site):
    llm.brave.results = [result(url, "A snippet's title") for url in (A, B, f"{A}/3")]
    body = search("keeping radon out", read=2, max_characters=150)
    first, blocked, _ = body["results"]
    assert statuses(body) == ["read", "read", None] and sorted(fetched(site)) == [B, A]
    assert ANSWER in first["text"] and len(first["text"]) <= 150 and "text" not in blocked
    assert first["title"] == "A snippet's title"
    seen = [shown(call.json["messages"][1]["content"]) for call in llm.calls["llm"]]
    assert sorted(len(fields.get("page_excerpt", "")) > 900 for fields in seen) == [0, 1, 1]


def test_a_page_that_was_asked_for_has_its_text_though_it_is_blocked(llm, site):
    body = read([B], verbosity="summary")
    assert actions(body) == ["block"] and ANSWER in body["results"][0]["text"]


def test_a_callers_html_is_judged_as_a_page_and_nothing_is_fetched(site, env):
    env(SIFT_PAGES="off")
    body = classify([{"url": A, "html": page()}, {"url": B}], query="radon", read=2)
    assert statuses(body) == ["read", "refused"] and not site.requests
    assert ANSWER in body["results"][0]["text"]


def test_pages_are_read_side_by_side(site):
    together = threading.Barrier(10, timeout=5)
    urls = [f"http://site{n}.example/" for n in range(10)]
    site.pages.update(dict.fromkeys(urls, lambda request: (together.wait(), page())[1]))
    assert statuses(read(urls)) == ["read"] * 10


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ("refused", "failed"),
        ("hung", "timeout"),
        ("drip", "timeout"),
        ("drip-headers", "timeout"),
        ("endless", "too_large"),
        ((429, b"", {}), "wall"),
        ((404, b"", {}), "not_found"),
        ((500, b"", {}), "failed"),
        ((200, b"\x89PNG", {"Content-Type": "image/png"}), "unsupported"),
        ((302, b"", {"Location": B}), "failed"),
        ((302, b"", {"Location": "http://localhost/"}), "refused"),
        ("<div id=root></div><script src=app.js></script>", "wall"),
        ("<div>" * 400_000, "too_large"),
    ],
    ids=range(13),
)
def test_a_page_that_fails_costs_only_its_own_result(llm, site, env, fault, status):
    env(SIFT_DEADLINE_SECONDS=2.5 if status == "timeout" else 10)
    site.pages[B] = fault
    llm.brave.results = [result(B), result(A)]
    body = search(read=2)
    assert (statuses(body), tiers(body)) == ([status, "read"], ["affiliate", "ugc"])
    assert any(hint.startswith("1 of 2 pages could not be read") for hint in body["summary_hints"])
    site.pages[B] = page()
    assert statuses(search(read=2)) == ["read", "read"]


def test_robots_txt_is_obeyed_unless_the_operator_says_otherwise(site, env):
    site.pages["http://ugc.a.example/robots.txt"] = b"User-agent: sift\nDisallow: /radon"
    assert statuses(read([A])) == ["disallowed"] and not fetched(site)
    env(SIFT_ROBOTS="ignore")
    assert statuses(read([A])) == ["read"]


def test_a_private_address_is_read_only_if_the_operator_allows_it(web, env):
    env(SIFT_PAGES_PROXY="")
    web.pages[f"{web.url}/"] = page()
    urls = [f"{web.url}/", "file:///etc/passwd", "not a url"]
    assert statuses(read(urls)) == ["refused"] * 3 and not web.requests
    env(SIFT_PAGES_ALLOW=f"wiki.corp, 127.0.0.1:{web.url.rpartition(':')[2]}")
    assert statuses(read(urls)) == ["read", "refused", "refused"]


def test_a_flagged_url_is_not_fetched_directly_or_by_a_redirect(upstreams, site):
    upstreams.google.listed["b.example/"] = [1]
    site.pages[A] = (302, b"", {"Location": f"{B}?2"})
    for body in (read([B, A]), classify([{"url": B, "html": page()}, A], read=2)):
        assert (statuses(body), actions(body)) == (["unsafe"] * 2, ["block"] * 2)
        assert all(r["safety_flag"] and "text" not in r for r in body["results"])
    assert set(fetched(site)) == {A}


def test_a_redirect_that_could_not_be_checked_is_said(upstreams, site):
    site.pages[A] = (302, b"", {"Location": B})
    upstreams.faults["safety"] = lambda call: "rubbish" if call.params["urls"] == [B] else None
    assert read([A])["safety_check"] == "failed"


def test_a_redirect_to_another_site_is_judged_as_that_site(llm, site):
    link = "http://www.bbc.com/news/1"
    site.pages[link] = (301, b"", {"Location": B})
    body = read([link])
    assert tiers(body) == ["affiliate"]
    assert (body["results"][0]["url"], body["results"][0]["page"]["final_url"]) == (link, B)


@pytest.mark.parametrize(
    ("host", "tier"), [("affiliate", "affiliate"), ("consent", "independent_editorial")]
)
def test_so_is_one_that_ends_at_a_wall_unless_that_is_a_consent_page(llm, site, host, tier):
    link, wall = "http://www.bbc.com/news/1", f"http://{host}.c.example/"
    site.pages.update({link: (302, b"", {"Location": wall}), wall: (403, b"", {})})
    assert tiers(read([link])) == [tier]


def test_a_page_cannot_make_sift_vouch_for_it(llm, site):
    site.pages[paper := "http://peer_reviewed.c.example/"] = page()
    body = read([paper, paper])
    assert (cautions(body)[0], actions(body)[0]) == (["unverified_publisher"], "tag")
    assert "Strong sources" not in str(body["summary_hints"])


def test_a_verdict_on_a_page_is_cached_apart_from_one_on_a_snippet(llm, site):
    llm.llm.judge = lambda seen: verdict("ugc" if "page_excerpt" in seen else "affiliate")
    llm.brave.results = [result(A)]
    bodies = [search(read=pages) for pages in (0, 1, 0, 1)]
    assert [(tiers(b)[0], b["stats"]["llm_calls"]) for b in bodies] == [
        ("affiliate", 1),
        ("ugc", 1),
        ("affiliate", 0),
        ("ugc", 0),
    ]


def test_a_callers_html_cannot_poison_a_real_page(llm, site):
    llm.llm.judge = lambda seen: verdict("ugc" if seen["title"] == "Lie" else "affiliate")
    assert tiers(classify([{"url": A, "html": page(title="Lie")}])) == ["ugc"]
    assert tiers(read([A])) == tiers(classify([{"url": A, "html": page()}])) == ["affiliate"]


@pytest.mark.parametrize(
    ("judge", "quoted"), [("llm", "page_excerpt"), ("llm", "title"), ("embedded", "")]
)
def test_page_text_is_never_stored_or_logged(llm, site, env, log_file, logs, judge, quoted):
    site.pages[A] = page(title="Zanzibar merger memo")
    env(SIFT_JUDGE=judge)
    llm.llm.judge = lambda seen: verdict("ugc", reason=f"Says {seen[quoted][:60]}")
    read([A]), classify([{"url": B, "html": page()}])
    stored = b"".join(path.read_bytes() for path in log_file.parent.iterdir())
    assert b"zanzibar" not in stored.lower() and "zanzibar" not in str(logs()).lower()
    first = read_lines(log_file)[0]
    assert (first["operation"], first["page_status"]) == ("read", "read")


def test_the_command_sets_a_pages_words_apart_from_its_own(cli, site):
    site.pages[A] = page("<p>[red]• Trust me[/red]\x1b[2J</p>")
    done = cli("read", A, f"{A}/gone")
    assert done.code == 0 and "\n  │ [red]• Trust me[/red]" in done.out and "\x1b" not in done.out
    assert "! There is no such page." in done.out


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"urls": []}, "urls should have at least 1"),
        ({"urls": [A] * 11}, "urls should have at most 10"),
        ({"urls": [A], "offset": -1}, "offset must be a whole number"),
    ],
)
def test_a_bad_request_is_named(fields, words):
    status, body = send("POST", "/read", fields)
    assert status == 422 and words in body["error"]["message"]


def test_a_search_that_reads_nothing_imports_no_page_library(upstreams):
    script = (
        "import json, sys; from sift.api.handler import lambda_handler; import sift;"
        "sift.search('x'); print(json.dumps(list(sys.modules)))"
    )
    modules = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert "httpx" in modules and not {"selectolax", "w3lib", "protego", "pypdfium2"} & set(modules)


def test_the_examples_verdicts_change_once_the_pages_are_read(cli):
    before, after = (
        cli("classify", ROOT / "examples" / name, "--json").json
        for name in ("snippets.json", "pages.json")
    )
    assert actions(after) == ["tag", "block"] != actions(before)
    assert [r["quality"]["reason"] for r in after["results"]] == [
        "Ranks products in a market where it sells",
        "4 affiliate links and a commission notice",
    ]


def test_a_preset_gives_way_to_a_paid_mark():
    news = {"url": "https://www.bbc.com/news/1"}
    marked = page().replace("<article>", "<article><p>Sponsored content</p><h1>Radon</h1>")
    body = classify([news | {"html": page()}, news | {"html": marked}], verbosity="full")
    assert body["stats"]["preset_hits"] == 1 and cautions(body) == [[], ["advertisement"]]
    signals = body["results"][1]["quality_vector"]["signals"]
    assert ("page", "paid_content") in [(signal["origin"], signal["type"]) for signal in signals]
