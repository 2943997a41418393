"""Files as people save them, given to import, audit and classify."""

import pytest

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.txt", encoding="utf-8"):
        (path := tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
        return path

    return save


def rules(cli):
    return {o["subject"]: o["action"] for o in cli("overrides", "list", "--json").json}


def urls(done):
    return [result["url"] for result in done.json["results"]]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("mark", ",;|\t")
@pytest.mark.parametrize("header", ["url,action,note,added", "Domain,Action,Note,Added"])
def test_a_table_of_overrides(cli, saved, encoding, mark, header):
    text = f"Our list\n\n{header}\nb.example/docs,keep,Café £5,2024\n,,,\nc.example,tag,,\n"
    cli("overrides", "import", saved(text.replace(",", mark), encoding=encoding))
    assert rules(cli) == {"b.example/docs": "keep", "c.example": "tag"}
    assert cli("overrides", "list", "--json").json[0]["note"] == "Café £5"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Blocklist\nDomain\na.example\n", {"a.example": "block"}),
        ("a.example\nb.example/docs,keep\n", {"a.example": "block"}),
        ("||a.example^$important\n||b.example^$script\n@@||c.example^", {"a.example": "block"}),
        (
            '*://*.a.example/*\n*://*.b.example/* @if($category="images")\ntitle *= "ten" i\n'
            'url/spam\\.example/\nhost = "c.example"',
            {"a.example": "block"},
        ),
        (
            "! name: Mine\n$discard,site=a.example\n$downrank=2,site=b.example\n"
            "$boost=4,site=c.example\n/blog/$discard,site=d.example\n$discard",
            {"a.example": "block", "b.example": "tag"},
        ),
        ("domain,actoin\na.example,keep\n", {}),
        ("domain,status\na.example,allow\n", {}),
        ("domain,location\na.example,Leeds\n", {"a.example": "block"}),
        ("domain,verdict\na.example,keep\n", {}),
    ],
)
def test_only_rules_for_a_site_are_imported(cli, saved, text, expected):
    cli("overrides", "import", saved(text))
    assert rules(cli) == expected


def test_a_bare_entry_replaces_a_rule_only_when_asked(cli, saved):
    cli("overrides", "add", "a.example", "--action", "keep", "--tier", "ugc", "--note", "Ours")
    before, listed = cli("overrides", "list", "--json").json, saved("a.example\nb.example\n")
    assert "Imported 1. Left alone 1" in cli("overrides", "import", listed).out
    assert cli("overrides", "list", "--json").json[:1] == before
    cli("overrides", "import", listed, "--replace")
    assert rules(cli) == {"a.example": "block", "b.example": "block"}


ONE, TWO = "https://a.example/one", "https://b.example/two"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"url,title\n{ONE},Alpha\n", [ONE]),
        (f"{ONE},Alpha\n{TWO},Beta\n", [ONE, TWO]),
        (f"{ONE}|Alpha\n{TWO}|Beta\n", [ONE, TWO]),
        (f"{ONE},_Texas\n{TWO},_Ohio\n", [f"{ONE},_Texas", f"{TWO},_Ohio"]),
        ("See epa.gov/radon, not ASP.NET/C# or setup.py/main.", ["https://epa.gov/radon"]),
        ("EPA.gov/radon gives mg.kg/day and user.name/user.email", ["https://EPA.gov/radon"]),
        ("url,title\nwww.epa.gov/radon,Alpha\n", ["https://www.epa.gov/radon"]),
        (f"['{ONE}','{TWO}'] and {ONE}'s page", [ONE, TWO]),
        (f"```\ncode\n\n{ONE}\n\n```python\nx\n```\n{TWO}", [ONE, TWO]),
        ("[The guide](epa.gov/radon)", ["https://epa.gov/radon"]),
        (f"```\nhttps://code.example/\n```\n{ONE}\n```python\n\n{TWO}\n", [ONE, TWO]),
        (f"See {ONE}/Workers'_rights and '{TWO}'.", [f"{ONE}/Workers'_rights", TWO]),
        (f"See {ONE}/l’été.", [f"{ONE}/l’été"]),
        (f"Says {ONE}[the list], and {TWO}[dues].", [ONE, TWO]),
    ],
)
def test_an_audit_finds_each_address_whole(cli, text, expected):
    assert urls(cli("audit", "-", "--no-read", "--json", stdin=text)) == expected


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_audit_reads_a_link_in_any_common_encoding(cli, saved, encoding):
    report = saved(f"url|title\n{ONE}/café|Alpha\n", "links.csv", encoding)
    assert urls(cli("audit", report, "--no-read", "--json")) == [f"{ONE}/café"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_classify_takes_a_table_and_a_list(cli, saved, encoding):
    table = saved(f'Results\nTitle;Link\n"Café; £5";{ONE}\n\nBeta;{TWO}\n', encoding=encoding)
    done = cli("classify", table, "--json")
    assert urls(done) == [ONE, TWO] and done.json["results"][0]["title"] == "Café; £5"
    listed = saved(f"My links\n{ONE}\n\n- {TWO}\n", encoding=encoding)
    assert urls(cli("classify", listed, "--json")) == [ONE, TWO]


def test_classify_does_not_guess_at_a_table_with_no_header(cli, saved):
    done = cli("classify", saved(f"{ONE},Alpha\n{TWO},Beta\n"))
    assert done.code == 2 and "header" in done.err


@pytest.mark.parametrize("above", ["```json", "// exported on Monday"])
def test_what_stands_above_json_is_named_as_the_fault(cli, saved, above):
    done = cli("classify", saved(f'{above}\n[\n  {{"url": "{ONE}"}}\n]\n'))
    assert done.code == 2 and "not valid JSON" in done.err and above[:7] in done.err


def test_verify_says_that_its_source_is_empty(cli, saved):
    done = cli("verify", "The ferry carried 48,000.", "--text", saved("\n"))
    assert done.code == 2 and "is empty" in done.err
