"""Which links `sift audit` finds in a file, and on which lines."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sift.citations.files import FORMATS
from sift.documents.load import load
from sift.errors import InputError
from sift.inputs.files import UserFile

A, B, C = "https://a.example/x", "https://b.example/y", "https://c.example/z"
WIKI = "https://en.wikipedia.org/wiki/Mercury_(planet)"
DOI = "https://doi.org/10.1000/xyz.1"
LANCET = "https://doi.org/10.1016/S0140-6736(97)11096-0"

MARKDOWN = {
    f"[a]({A})": [(A, 1)],
    f'[a]({A} "A title") and [b](<{B}>)': [(A, 1), (B, 1)],
    f"[Mercury]({WIKI}).": [(WIKI, 1)],
    f"(see {WIKI}).": [(WIKI, 1)],
    f"(see {A}), {B}; or {C}!": [(A, 1), (B, 1), (C, 1)],
    f"**{A}** and _{B}_ and “{C}”": [(A, 1), (B, 1), (C, 1)],
    f"<{A}>": [(A, 1)],
    f"One\ntwo [a long\nlabel]({A})\nthree {B}": [(A, 3), (B, 4)],
    f"[{B}]({A})": [(A, 1)],
    f'See [a][1] and [b].\n\n[1]: {A} "Title"\n[b]: <{B}>\n[unused]: {C}': [(A, 3), (B, 4), (C, 5)],
    f"A claim.[^1]\n\n[^1]: Smith, 2020, {A}.": [(A, 3)],
    f"A claim.[^1]\n\n[^1]: {A}": [(A, 3)],
    f"[1] {A}\n[2] {B}[3]": [(A, 1), (B, 2)],
    f"| a | b |\n|---|---|\n| [x | y]({A}) |{B}|": [(A, 3), (B, 3)],
    f"> - item\n>   {A}": [(A, 2)],
    f"Sources:\n\n    {A}": [(A, 3)],
    f'<a href="{A}">a</a> <!-- {B} -->': [(A, 1)],
    f"![chart]({B}.png) [![badge]({C}.svg)]({A})": [(A, 1)],
    f"```sh\ncurl {B}\n```\n`{C}` {A}": [(A, 4)],
    "[top](#top) [file](../a.md) [mail](mailto:a@a.example) setup.py": [],
    "www.a.example/x.": [("https://www.a.example/x", 1)],
    f"{A}?a=1&region=eu&amp;b=2": [(f"{A}?a=1&region=eu&b=2", 1)],
    f"详见{A}。另见{B}，谢谢": [(A, 1), (B, 1)],
    f"https://web.archive.org/web/2020/{A}": [(f"https://web.archive.org/web/2020/{A}", 1)],
    "doi:10.1000/xyz.1.": [(DOI, 1)],
    "(DOI: 10.1016/S0140-6736(97)11096-0)": [(LANCET, 1)],
    "[paper](doi:10.1000/xyz.1), or doi.org/10.1000/XYZ.1": [(DOI, 1)],
    "It costs $10.2500/kg.": [],
    f"{A}\n{A}#part\n{A}?utm_source=chatgpt.com\n{A}?page=2": [(A, 1), (f"{A}?page=2", 4)],
    f"{A} then [b]({B}) then {C}": [(A, 1), (B, 1), (C, 1)],
    f"【{A}†L1-L5】 {B}¹² {C}[^note]": [(A, 1), (B, 1), (C, 1)],
    f"{A}[1,2] {B}?q=1[3-5]. _see {C}_": [(A, 1), (f"{B}?q=1", 1), (C, 1)],
    f"{A}?q=1,{B}?to={C}": [(f"{A}?q=1", 1), (f"{B}?to={C}", 1)],
    f"{A}_ and {B}?a[]=1": [(f"{A}_", 1), (f"{B}?a[]=1", 1)],
    "(https://my_blog.a.example/x_y).": [("https://my_blog.a.example/x_y", 1)],
    f"[1]: {A}.\n[2]: {B},{C}": [(A, 1), (B, 2), (C, 2)],
    f"[Report]({A}/Annual Report 2024.pdf)": [(f"{A}/Annual%20Report%202024.pdf", 1)],
    f"[![badge]({B}.svg)](LICENSE)\n\n[1]: {WIKI}_Inc.": [(f"{WIKI}_Inc.", 3)],
    f"[a]({A} accessed 2024)": [(A, 1)],
    f"[{A}](#ref-1) [doi:10.1000/xyz.1]()": [(A, 1), (DOI, 1)],
    f"{DOI}:8<693::A>3.0.CO;2-0.": [(f"{DOI}:8%3C693::A%3E3.0.CO;2-0", 1)],
    f"<p>{DOI}</p> <{DOI}>": [(DOI, 1)],
    f"A <script> tag, [a]({A}), a <style> tag, a <!-- mark\n{B}": [(A, 1), (B, 2)],
    f'<cite url="{A}">So</cite> <citation source="{B}"/>': [(A, 1), (B, 1)],
    f"<Smith 2020, {A}> and p <alpha (see {B}) or dose >5": [(A, 1), (B, 1)],
    "https://baike.example/item/5G网络/1": [("https://baike.example/item/5G网络/1", 1)],
}
TOOL_OUTPUT = json.dumps({"answer": f"Sources:\n{A}\n{B}/Köln\nEnd", "favicon": C})
OTHER_FORMATS = [
    ("r.html", "<p>https://a.example/<wbr>x", [(A, 1)]),
    ("r.bib", f"url = {{{A}\\_1\\%20}},\ndoi = {{10.1000/xyz.1}}", [(f"{A}_1%20", 1), (DOI, 2)]),
    ("r.json", json.dumps([f"{A}/My File.pdf"]), [(f"{A}/My%20File.pdf", 1)]),
    ("r.json", json.dumps({"images": [B, {"a": "]"}, B], "icon": {"url": C}, "u": A}), [(A, 1)]),
    (
        "r.html",
        f'<link href="{C}"><script>"{C}"</script>\n<p><a class=x\n href="{A}?a=1&amp;b=2">{C}</a>'
        f'\n<a href="/home">Home</a> <img src="{C}"> {B}.',
        [(f"{A}?a=1&b=2", 3), (B, 4)],
    ),
    ("r.html", f'<![CDATA[ x ]><![if x]>\n<a href="{A}">a</a>', [(A, 2)]),
    ("r.txt", f"Sources\n  1. {A},\n  2. <{B}> `{C}`", [(A, 2), (B, 3), (C, 3)]),
    ("r.csv", f'claim,source\n"Two\nlines",{A}\nx,"{B}?q=a,b"', [(A, 3), (f"{B}?q=a,b", 4)]),
    ("r.csv", f"My sources\n\nurl;score\n{A};0,5\n{B};1", [(A, 4), (B, 5)]),
    ("r.tsv", f"{A}\tyes\n10.1000/xyz.1\tno", [(A, 1), (DOI, 2)]),
    (
        "r.json",
        json.dumps({"text": f"So.\n[a]({A}).", "cited": [{"url": B, "favicon": C}]}, indent=1),
        [(A, 2), (B, 5)],
    ),
    ("r.jsonl", json.dumps({"content": TOOL_OUTPUT}), [(A, 1), (f"{B}/Köln", 1)]),
    ("r.csv", 'out\n"' + TOOL_OUTPUT.replace('"', '""') + '"', [(A, 2), (f"{B}/Köln", 2)]),
    ("r.csv", f"name,url\nIt,{WIKI}_Inc.\nThat,{A}.", [(f"{WIKI}_Inc.", 2), (A, 3)]),
    ("r.csv", f"1,{A},a;b\n2,{B},c;d", [(A, 1), (B, 2)]),
    ("r.csv", f"{A};v=1\n{B}", [(f"{A};v=1", 1), (B, 2)]),
    ("r.json", json.dumps({"lexicon_url": A, "siteIcon": C, "og:image": C}), [(A, 1)]),
    ("r.jsonl", '{"u": "https:\\/\\/a.example\\/x"}\n\n' + json.dumps([B]), [(A, 1), (B, 3)]),
]


@pytest.fixture
def links(cli, tmp_path):
    def audit(name, data, *options):
        (file := tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        done = cli("audit", file, "--no-read", "--json", *options)
        assert done.code == 0, done.err
        return [(result["url"], result["line"]) for result in done.json["results"]]

    return audit


@pytest.mark.parametrize("text", MARKDOWN)
def test_markdown(text):
    assert [(c.url, c.line) for c in load(UserFile("r.md", text.encode())).links] == MARKDOWN[text]


@pytest.mark.parametrize(("name", "text", "expected"), OTHER_FORMATS)
def test_other_formats_however_they_were_saved(links, name, text, expected):
    windows = text.replace("\n", "\r\n")
    for data in (text, windows.encode("utf-8-sig"), windows.encode("utf-16")):
        assert links(name, data) == expected


def test_a_format_is_told_from_the_content_or_from_the_option(links):
    assert links("report", f'<!DOCTYPE html>\n<code>{B}</code><a href="{A}">a</a>') == [(A, 2)]
    assert links("report", json.dumps({"text": f"{A}\nNext"})) == [(A, 1)]
    assert links("report", f"{A},{1}", "--format", "csv") == [(A, 1)]


def test_a_legacy_encoding_matters_only_inside_a_link(links):
    assert links("r.md", f"Café {A}".encode("cp1252")) == [(A, 1)]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("r.png", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not a text file"),
        ("r.jsonl", b'{"a": 1}\n{"a": \n', "not valid JSON"),
        ("r.json", b"[" * 100_000, "levels deep"),
        ("r.txt", "\n".join(f"{A}{n}" for n in range(10_001)).encode(), "more than 10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_audited_is_refused_with_its_cause(cli, tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    done = cli("audit", tmp_path / name, "--json")
    assert done.code == 2 and cause in done.json["error"]["message"]


WRAPPINGS = ["{}", "{}.", "({})", "[a]({})", "<{}>", "**{}**,", '"{}"', "[{}]", "- x: {};", "> {}?"]
PATHS = st.from_regex(r"[a-z0-9]{1,5}([-_./][a-z0-9]{1,5}){0,2}(_\([a-z]{1,4}\))?", fullmatch=True)


@given(st.lists(st.tuples(PATHS, st.sampled_from(WRAPPINGS)), max_size=6))
def test_any_link_is_found_whole_and_on_its_line(written):
    urls = [f"https://s{n}.example/{path}" for n, (path, _) in enumerate(written)]
    text = "\n".join(form.format(url) for url, (_, form) in zip(urls, written, strict=True))
    found = load(UserFile("r.md", text.encode())).links
    assert [(c.line, c.url) for c in found] == list(enumerate(urls, start=1))


PIECES = [A, "10.1000/", "www.", "http://", "&#", "<a href=", "<![", "```", *'[]()<>"\\:,;!^\n\r ']


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(list(FORMATS)))
def test_any_text_gives_links_on_lines_that_exist_or_a_clear_error(pieces, form):
    text = "".join(pieces)
    try:
        found = load(UserFile("report", text.encode()), form).links
    except InputError as error:
        assert form == "json" and "report" in str(error)
    else:
        assert all(1 <= c.line <= len(text.splitlines()) for c in found)
