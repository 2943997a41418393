"""The review page's main paths, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import overflows, tab
from tests.fakes.brave import result
from tests.support import ROOT, classify, reviewing, search

pytestmark = pytest.mark.slow

HOSTILE = '"><img src=x onerror=alert(1)></a><script>alert(2)</script>'
SHOP = "affiliate.shop.example"


@pytest.fixture
def url(llm, log_file, web):
    llm.brave.results = [result(f"https://{SHOP}/{'long' * 50}", "Best kettles " + "x" * 99)]
    search(HOSTILE)
    with reviewing() as address:
        yield address


def press(page, name):
    """Tabs to the control, and presses Enter."""
    label = "(e = document.activeElement).ariaLabel ?? e.textContent.trim()"
    for _ in range(40):
        if page.evaluate(label) == name:
            with page.expect_navigation():
                return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"The keyboard does not reach {name}.")


def test_a_result_is_corrected_and_the_correction_undone_by_keyboard(browser, url, cli):
    with tab(browser) as page:
        page.goto(url)
        for name in (HOSTILE, f"Keep {SHOP}"):
            press(page, name)
        expect(page.locator("#preview")).to_contain_text("would change 1 of the 1")
        page.get_by_label("A note").fill(HOSTILE)
        expect(page.get_by_role("button", name="Save")).to_be_disabled()
        for name in ("See what it changes", "Save"):
            press(page, name)
        assert cli("overrides", "list", "--json").json[0]["note"] == HOSTILE
        press(page, "Undo")
        assert cli("overrides", "list", "--json").json == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_screen_fits_a_phone_and_asks_nothing_of_another_host(browser, url, cli, scheme):
    cli("overrides", "add", SHOP, "--action", "tag", "--note", HOSTILE)
    with tab(browser, viewport={"width": 340, "height": 700}, color_scheme=scheme) as page:
        page.goto(url)
        for name in (HOSTILE, f"Keep {SHOP}", "Overrides", "Try", "Activity", "Sites"):
            assert not overflows(page)
            press(page, name)
        assert not overflows(page) and page.locator("img").evaluate("img => img.naturalWidth")
        assert all(each.startswith(url.partition("?")[0]) for each in page.requested)


def test_a_link_to_a_result_carries_no_referer(browser, url, web):
    classify([result(f"{web.url}/", "A page")], query="Local")
    with tab(browser) as page:
        page.goto(url)
        for name in ("Local", "A page"):
            press(page, name)
    assert "referer" not in web.requests[0].headers


def test_a_slow_search_says_that_it_is_working(browser, url, llm):
    with tab(browser) as page:
        page.goto(url)
        press(page, "Try")
        page.get_by_label("A query").fill("kettles")
        submit = "f => (f.requestSubmit(), document.getElementById('waiting').textContent)"
        assert page.locator("form").first.evaluate(submit) == "Working…"
        expect(page.locator(".rows")).to_contain_text("the standard policy blocks affiliate")


def test_a_dropped_report_is_audited(browser, url):
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "ferry.md"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    with tab(browser) as page:
        page.goto(url)
        press(page, "Try")
        page.evaluate(drop, (ROOT / "examples" / "ferry.md").read_text("utf-8"))
        expect(page.locator("h1")).to_have_text("Audit of ferry.md")
