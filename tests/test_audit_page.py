"""`sift audit --html`, in Chromium."""

import html

import pytest

from tests.browser import overflows, tab

pytestmark = pytest.mark.slow

URL = "http://harbour.example/report"
HOSTILE = '<img src="x.png" onerror="alert(1)"></p><script>alert(2)</script>'
FERRY = "The ferry carried 41,200 passengers in 2024."


@pytest.fixture
def saved(cli, web, tmp_path):
    text = html.escape(HOSTILE)
    body = f"<p>{FERRY} {text}</p><p>The pier opened in spring.</p>" + "<p>Calm seas.</p>" * 40
    web.pages[URL] = f"<title>{text}</title><article>{body}"
    report = (
        f"# {text}\n\nThe pier opened in spring.[1]\n\n{FERRY.replace('41,200', '48,000')}[1]\n\n"
        f"[Click](javascript:alert(3)) {'x' * 300}\n\n## Sources\n1. {text} {URL}"
    )
    file = tmp_path / "audit.html"
    assert cli("audit", "-", "--html", file, stdin=report).code == 0
    return file.as_uri()


def test_the_page_asks_for_nothing_and_shows_strangers_text_as_text(browser, saved):
    with tab(browser, viewport={"width": 360, "height": 700}) as page:
        page.goto(saved)
        assert page.requested == [saved] and not overflows(page)
        assert page.locator("img, script, a[href^=javascript]").count() == 0
        assert HOSTILE in page.inner_text("h3") and HOSTILE in page.inner_text("table")


def test_the_keyboard_leads_from_a_problem_to_its_evidence(browser, saved):
    with tab(browser) as page:
        page.goto(saved)
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        note = page.locator(":target")
        assert "details missing" in note.inner_text()
        assert note.locator("mark.rival").first.inner_text() == "41,200"
        page.locator("#note-1 summary").focus()
        page.keyboard.press("Enter")
        assert "The pier opened in spring." in page.inner_text("#note-1")


def test_findings_differ_without_colour_and_closed_evidence_is_printed(browser, saved):
    with tab(browser) as page:
        page.goto(saved)
        lines = "claims => claims.map(c => getComputedStyle(c).textDecorationStyle)"
        assert page.locator(".claim").evaluate_all(lines) == ["solid", "wavy"]
        is_shown = "quote => quote.checkVisibility()"
        assert not page.locator("#note-1 blockquote").first.evaluate(is_shown)
        page.emulate_media(media="print")
        assert page.locator("#note-1 blockquote").first.evaluate(is_shown)
