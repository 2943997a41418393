"""The text says what the page says: its numbers, its formulas and all of its content."""

import pytest

from sift.pages.extraction.pdf.lines import as_paragraphs
from tests.fakes.pdf import drawn_pdf
from tests.support import classify, read, statuses

URL = "http://mill.example/notes"
PROSE = "".join(
    f"<p>In season {n} the mill ground rye for the whole valley, and kept a careful record.</p>"
    for n in range(30)
)
RIGHTS = "A tenant may ask for the record to be erased within twenty days of leaving the mill."


@pytest.fixture
def result(web):
    def of(answer, **fields):
        web.pages[URL] = answer
        return read([URL], **fields)["results"][0]

    return of


def article(body, head="", after=""):
    return f"<head>{head}</head><main><article><h1>Mill</h1>{PROSE}{body}</article></main>{after}"


def math(inside, attributes=""):
    return f"<math {attributes}>{inside}</math>"


THREE_QUARTERS = "<mfrac><mn>3</mn><mn>4</mn></mfrac>"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("Wait <del>14</del><ins>30</ins> days", "Wait ~~14~~ 30 days"),
        ('Now <b style="text-decoration:line-through">£38</b>£29', "Now ~~£38~~ £29"),
        ("Now <span class=gone>£38</span> £29", "Now ~~£38~~ £29"),
        ("It cost £310.<sup>7</sup> Then", "It cost £310.[7] Then"),
        ("It cost £310<sup>7</sup> in all", "It cost £310[7] in all"),
        ('Some 48<sup><a href="#n">2</a></sup> boats', "Some 48[2] boats"),
        ("10<sup>−5</sup>, v<sup>2</sup>, 2<sup>n+1</sup>", "10^−5, v^2, 2^(n+1)"),
        ("The 3<sup>rd</sup> of H<sub>2</sub>O, 101<sub>2</sub>", "The 3rd of H2O, 101_2"),
        ("Add 1<sup>3</sup>⁄<sub>4</sub> cups", "Add 1 3⁄4 cups"),
        ("10<sup>6</sup>/mL, log<sub>2</sub>8, $19<sup>99</sup>", "10^6/mL, log2 8, $19.99"),
        ('£310<a href="#footnote-7">7</a>, 10<span class=sup>5</span>', "£310[7], 10^5"),
        ("<i>3</i><span class=sr-only>/</span><i>4</i>", "3/4"),
        ("<span class=MathJax_Preview>45</span><script type=math/tex>45</script>", "$45$"),
        ("<span class=year>2026</span><span class=age>1h</span>", "2026 1h"),
        (f"Add {math('<mn>1</mn>' + THREE_QUARTERS)} cups", "Add $1 3/4$ cups"),
        (
            math("<msqrt><msup><mi>x</mi><mn>2</mn></msup><mo>+</mo><mn>1</mn></msqrt>"),
            "$√(x^2+1)$",
        ),
        (
            f"At <span class=katex><span>{math('<mn>45</mn>')}</span>"
            "<span aria-hidden=true>45</span></span> metres",
            "At $45$ metres",
        ),
        (
            'So <span class=mwe-math-element><span style="display:none">'
            + math("", r'alttext="{\displaystyle c=fL}"')
            + "</span><img alt=x></span> holds",
            "So $c=fL$ holds",
        ),
        ('So <script type="math/tex">a^2</script> holds', "So $a^2$ holds"),
    ],
)
def test_numbers_and_formulas(result, html, text):
    style = "<style>.gone { color: red; text-decoration: line-through }</style>"
    assert result(article(f"<p>{html}</p>", style))["text"].endswith(f"\n\n{text}")


@pytest.mark.parametrize("name", ["recommendations", "gdpr-rights", "sharing-data", "cookie-use"])
def test_a_section_is_kept_whatever_it_is_called(result, name):
    section = f'<div class="{name}"><h2>Your rights</h2><p>{RIGHTS}</p></div>'
    assert RIGHTS in result(article(section))["text"]
    banner = section.replace("</div>", "<button>Accept</button></div>")
    assert RIGHTS not in result(article(banner))["text"]
    assert RIGHTS not in result(article("", after=section))["text"]


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ('<svg></svg><span class="sr-only">Not included</span>', "Not included"),
        ('<img src="a.png" alt="Yes">', "Yes"),
        ("<svg><title>No</title></svg>", "No"),
        ('<i class="fa fa-check no-print"></i><i class="fa fa-times" hidden></i>', "✓"),
        ('<span class="icon-cross"></span>', "✗"),
    ],
)
def test_a_table_keeps_its_icons_whatever_it_is_called(result, cell, said):
    table = f"<table class=sticky-header><tr><th>Service<th>Day<tr><td>Crane<td>{cell}</table>"
    assert f"| Crane | {said} |" in result(article(table))["text"]


POSTS = "".join(
    f"<div><p class=post-date>{n} May 2025</p><h2>No. {n}</h2>{PROSE}</div>" for n in (1, 2, 3)
)


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        (
            article(f"<h2>North</h2><p>{RIGHTS}</p><h2>South</h2><p>{RIGHTS}</p>"),
            f"South\n\n{RIGHTS}",
        ),
        (article(f"<footer><h2>To object</h2><p>{RIGHTS}</p></footer>"), RIGHTS),
        (article("<div class=related-work><h2>Related work</h2><ul><li>Ames</ul></div>"), "Ames"),
        (f"<h1>Notices</h1>{POSTS}", "3 May 2025"),
        (f'<my-page><template shadowrootmode="open">{PROSE}</template></my-page>', "season 29"),
        (
            article("", after="<aside><h3>Ingredients</h3><ul><li>2 eggs<li>Rye</ul></aside>"),
            "2 eggs",
        ),
        (
            f"<div><h1>Mill Ltd</h1><p>Number 004417</p></div><div id=comments>{PROSE}</div>",
            "004417",
        ),
    ],
    ids=range(7),
)
def test_content_is_not_lost(result, html, wanted):
    assert wanted in result(html, max_characters=50_000)["text"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_page_that_names_no_charset(result, encoding):
    assert result("<p>A night costs £45.</p>".encode(encoding))["text"] == "A night costs £45."


@pytest.mark.parametrize(
    "answer",
    [
        (999, "", {}),
        f"<title>Making sure you're not a bot!</title>{PROSE}",
        f"<title>Mill</title><script id=anubis_challenge></script>{PROSE}",
        (302, "", {"Location": URL, "Set-Cookie": "never=enough"}),
    ],
    ids=range(4),
)
def test_a_refusal_is_a_wall(result, answer):
    assert result(answer)["page"]["status"] == "wall"


def test_a_cookie_is_returned_to_its_own_site_for_one_fetch(web):
    def gate(request):
        onward = "http://other.example/" if "cookie" in request.headers else URL
        return 302, "", {"Location": onward, "Set-Cookie": "seen=1"}

    web.pages.update({URL: gate, "http://other.example/": article("")})
    assert statuses(read([URL])) == statuses(read([URL])) == ["read"]
    sent = [r.headers.get("cookie") for r in web.requests if "robots" not in r.url]
    assert sent == [None, "seen=1", None] * 2


def test_a_stub_that_forwards_after_a_pause_is_followed_and_a_page_is_not(result, web):
    web.pages[f"{URL}/new"] = article(f"<p>{RIGHTS}</p>")
    refresh = '<meta http-equiv=refresh content="5; url=/notes/new">'
    assert RIGHTS in result(f"{refresh}<p>This page has moved.</p>")["text"]
    assert RIGHTS not in result(article("", refresh))["text"]


@pytest.mark.parametrize("kind", ["text/html", "text/plain"])
def test_a_cut_page_says_so(result, kind):
    for copies, page in [(1, {}), (500, {"truncated": True})]:
        text = "".join(PROSE.replace("season", f"season {n}") for n in range(copies))
        found = result((200, text, {"Content-Type": kind}), query="rye")["page"]
        assert found == {"status": "read", **page}


def test_both_dates_are_given(result):
    written = '<meta property="article:published_time" content="2018-03-01">'
    revised = '<script type="application/ld+json">{"dateModified": "2025-06-02"}</script>'
    found = result(article("", written + revised))
    assert (found["published"], found["modified"]) == ("2018-03-01", "2025-06-02")
    assert "modified" not in result(article("", written))


@pytest.mark.parametrize(
    ("drawing", "text"),
    [
        (
            "(It removed 10) Tj /F1 8 Tf 4 Ts (5) Tj /F1 12 Tf 0 Ts ( tonnes.) Tj",
            "It removed 10^5 tonnes.",
        ),
        ("(It cost 310.) Tj /F1 8 Tf 4 Ts (7) Tj /F1 12 Tf 0 Ts ( So.) Tj", "It cost 310.[7] So."),
        (r"[(La jet) -100 (\264) 433 (ee.)] TJ", "La jetée."),
        (r"(It\264s here.) Tj", "It´s here."),
    ],
)
def test_a_pdf_is_read_by_where_its_glyphs_stand(result, drawing, text):
    assert result((200, drawn_pdf(drawing), {"Content-Type": "image/jp2"}))["text"] == text


def test_a_pdf_form_keeps_its_values(result):
    field = "/Subtype /Widget /FT /Tx /T (boat) /V (Grey Petrel) /Rect [200 695 400 715]"
    assert result(drawn_pdf("(Name of vessel:) Tj", field))["text"] == "Name of vessel: Grey Petrel"


@pytest.mark.parametrize(
    ("page", "maker", "ending"),
    [
        ("They inter\ufffepret", "pdfTeX", "interpret"),
        ("They will re\ufffesign", "pdfTeX", "re-sign"),
        ("Some resign, and others re\ufffesign", "pdfTeX", "resign"),
        ("Use tert-butyl, and more tert\ufffebutyl", "pdfTeX", "tert-butyl"),
        ("Pages 12\ufffe15", "pdfTeX", "12-15"),
        ("A hand\ufffemilled", "Microsoft Word", "hand-milled"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(page, maker, ending):
    assert as_paragraphs([page], maker).endswith(f" {ending}")


@pytest.mark.parametrize(
    "opening", ['<i aria-hidden="true"/>', '<iframe src="a"/><script src="b"/>']
)
def test_a_tag_that_closes_itself_does_not_swallow_the_page(opening):
    html = f"<body>{opening}<p>The ferry sails at noon, and returns before dark.</p>"
    (result,) = classify([{"url": "https://a.example/", "html": html}])["results"]
    assert "sails at noon" in result["text"]
