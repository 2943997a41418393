"""The manual's links lead somewhere, and its list of errors is the code's."""

import ast
import inspect
import re
from collections import Counter
from urllib.parse import unquote

import pytest

from sift import errors
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
CODE_BLOCK = re.compile(r"^ *```.*?^ *```", re.M | re.S)


def prose(page):
    return CODE_BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from headings, with a number after each repeat."""
    headings = re.findall(r"^#+ +(.+?) *$", re.sub(r"\]\([^)]*\)", "", prose(page)), re.M)
    slugs = Counter(re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}


def broken_links(page):
    for link in re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`]*`", "", prose(page))):
        if not re.match(r"[a-z]+:", link):
            path, _, anchor = unquote(link).partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    assert not list(broken_links(page))


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    (page := tmp_path / "a.md").write_text(
        "# Use `sift serve`, now\n```\n# hidden\n```\n[a](#use-sift-serve-now) [b](a.md#hidden)"
        " [`c`](gone.md) [d](https://example.com/#x) `[e](code.md)`"
    )
    assert list(broken_links(page)) == ["a.md#hidden", "gone.md"]


def nodes(folder):
    for path in (ROOT / folder).rglob("*.py"):
        yield from ast.walk(ast.parse(path.read_text("utf-8")))


def test_every_page_that_a_message_names_exists():
    texts = [str(node.value) for node in nodes("functions/sift") if isinstance(node, ast.Constant)]
    named = set(re.findall(r"\bdocs/[\w/]+\.md", "\n".join(texts)))
    assert named
    assert not [page for page in named if not (ROOT / page).exists()]


def codes_that_sift_raises():
    """Each error class's default, and every code that is written out in a call to one."""
    kinds = (errors.SiftError, errors.InputError, errors.ConfigError)
    yield from (inspect.signature(kind).parameters["code"].default for kind in kinds)
    names = {kind.__name__ for kind in kinds}
    for node in nodes("functions/sift"):
        if isinstance(node, ast.ClassDef) and names & set(map(ast.unparse, node.bases)):
            calls = [call for call in ast.walk(node) if calls_one_of(call, {"super().__init__"})]
        else:
            calls = [node] if calls_one_of(node, names) else []
        for call in calls:
            given = [*call.args[1:2], *(k.value for k in call.keywords if k.arg == "code")]
            yield from (code.value for code in given if isinstance(code, ast.Constant))


def calls_one_of(node, names):
    return isinstance(node, ast.Call) and ast.unparse(node.func) in names


def codes_that_the_gateway_sends():
    """From its table of (type, status, code, message), since synthesizing the stack is slow."""
    for node in nodes("infra"):
        if isinstance(node, ast.Tuple) and ast.unparse(node).startswith("(_TYPE."):
            yield node.elts[2].value


def test_the_api_page_lists_every_error_code_and_no_other():
    section = prose(ROOT / "docs/reference/api.md").split("\n## Errors\n")[1].split("\n## ")[0]
    listed = set(re.findall(r"^\| \w+ \| `(\w+)` \|", section, re.M)) - {"code"}
    assert listed == {*codes_that_sift_raises(), *codes_that_the_gateway_sends()}
