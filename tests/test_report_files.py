"""Reports in DOCX and PDF."""

import io
import zipfile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.fakes.pdf import drawn_pdf, make_pdf

URL = "https://harbour.example/a-long-address/that-wraps?year=2024&part=2"
IN_XML = URL.replace("&", "&amp;")
FERRY = "The ferry carried 41,200 passengers."
NAMESPACES = nsdecls("w", "r")


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def word_file(xml):
    """A heading, and then this paragraph. Note 2 of either kind holds the URL."""
    document = docx.Document()
    document.add_heading("Harbour")
    link = document.part.relate_to(URL, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    paragraph = parse_xml(f"<w:p {NAMESPACES}>{xml.replace('LINK_ID', link)}</w:p>")
    document.paragraphs[0]._p.addnext(paragraph)
    for kind in ("footnote", "endnote"):
        note = f'<w:{kind} w:id="2"><w:p>{run(f"Harbour report, {IN_XML}")}</w:p></w:{kind}>'
        notes = f"<w:{kind}s {NAMESPACES}>{note}</w:{kind}s>".encode()
        content_type = getattr(CONTENT_TYPE, f"WML_{kind.upper()}S")
        part = Part(PackURI(f"/word/{kind}s.xml"), content_type, notes, document.part.package)
        document.part.relate_to(part, getattr(RELATIONSHIP_TYPE, f"{kind.upper()}S"))
    document.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.fixture
def audit(cli, tmp_path):
    def of(name, data, *options):
        (file := tmp_path / name).write_bytes(data)
        return cli("audit", file, "--no-read", *options)

    return of


@pytest.mark.parametrize(
    "citation",
    [
        f'<w:hyperlink r:id="LINK_ID">{run("[1]")}</w:hyperlink>',
        f"""<w:fldSimple w:instr='HYPERLINK "{IN_XML}"'>{run("[1]")}</w:fldSimple>""",
        f'{field("begin")}<w:r><w:instrText> HYPERLINK "{IN_XML[:20]}</w:instrText></w:r>'
        f'<w:r><w:instrText>{IN_XML[20:]}" </w:instrText></w:r>{field("separate")}'
        f"{run('source')}{field('end')}",
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
        '<w:r><w:endnoteReference w:id="2"/></w:r>',
    ],
    ids=["hyperlink", "simple field", "field", "footnote", "endnote"],
)
def test_word_cites_in_several_ways(audit, citation):
    deleted = "<w:del><w:r><w:delText>48,000</w:delText></w:r></w:del>"
    xml = run(FERRY[:18]) + deleted + f"<w:ins>{run(FERRY[18:])}</w:ins>" + citation
    body = audit("report.docx", word_file(xml), "--json").json
    assert [(c["line"], c["claim"], c["urls"]) for c in body["claims"]] == [(2, FERRY, [URL])]
    assert [(result["line"], result["url"]) for result in body["results"]] == [(2, URL)]


def test_a_link_in_a_pdf_is_its_annotation_and_not_its_wrapped_text(audit):
    drawing = f"({FERRY}) Tj 0 -14 Td ({URL[:40]}) Tj"
    link = f"/Subtype /Link /Rect [70 682 400 698] /A << /S /URI /URI ({URL}) >>"
    body = audit("report.pdf", drawn_pdf(drawing, link), "--json").json
    assert [(c["line"], c["claim"], c["urls"]) for c in body["claims"]] == [(1, FERRY, [URL])]
    assert [result["url"] for result in body["results"]] == [URL]


def test_a_place_in_a_pdf_is_a_page(audit):
    pages = [["Nothing is cited here."], [f"{FERRY} [1]"], ["References", f"[1] Harbour. {URL}"]]
    body = audit("report.pdf", make_pdf(pages), "--json").json
    assert [(c["line"], c["urls"]) for c in body["claims"]] == [(2, [URL])]
    assert "page 2" in audit("report.pdf", make_pdf(pages)).out


def zipped(name, data):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return saved.getvalue()


ENCRYPTED = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O ({'o' * 32}) /U ({'u' * 32}) >>"


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.docx", lambda: word_file(run(FERRY))[:4000], "is damaged"),
        ("a.docx", lambda: b"", "is damaged"),
        ("a.xlsx", lambda: zipped("xl/workbook.xml", "<a/>"), "not a Word file"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "is encrypted"),
        ("a.docx", lambda: zipped("word/document.xml", " " * 21_000_000), "over the limit"),
        ("a.pdf", lambda: make_pdf([[FERRY]])[:150], "is damaged"),
        ("a.pdf", lambda: make_pdf([[FERRY]], trailer=ENCRYPTED), "is encrypted"),
        ("a.pdf", lambda: make_pdf([[], []]), "probably a scan"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_gets_its_cause(audit, name, make, cause):
    done = audit(name, make())
    assert done.code == 2 and cause in " ".join(done.err.split())
