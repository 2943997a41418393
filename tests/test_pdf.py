"""Reading PDFs, in a process of their own."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.fakes.pdf import make_pdf
from tests.test_extraction import read, status

PDF = "application/pdf"


@pytest.fixture
def child(tmp_path, monkeypatch):
    """Puts a shell script in the place of the Python that would read the file."""

    def replace(script):
        (program := tmp_path / "python").write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o700)
        monkeypatch.setattr(sys, "executable", str(program))

    return replace


@pytest.mark.parametrize("content_type", [PDF, "application/octet-stream"])
def test_text_and_metadata(content_type):
    info = "/Title (On rye) /Author (Ada Baker) /CreationDate (D:20240309100000Z)"
    content = read(make_pdf([["Rye rises", "slowly."], ["So wait."]], info), content_type)
    assert content.text == "Rye rises slowly.\n\nSo wait."
    assert (content.title, content.author) == ("On rye", "Ada Baker")
    assert content.published == "2024-03-09"


def test_several_are_read_at_once():
    with ThreadPoolExecutor(4) as pool:
        texts = pool.map(lambda n: read(make_pdf([[f"Loaf {n}"]]), PDF).text, range(4))
    assert list(texts) == [f"Loaf {n}" for n in range(4)]


def test_files_that_cannot_be_read():
    lock = f"/Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}>"
    assert status(make_pdf([["Rye"]], trailer=f"/Encrypt << {lock} >>"), PDF) == "wall"
    assert status(make_pdf([[]]), PDF) == "unsupported"
    assert status(b"%PDF-1.4 and no more", PDF) == "failed"


def test_a_reader_that_hangs_gives_the_pages_so_far(child):
    child(f"echo '{json.dumps({'text': 'Page one'})}'; printf '{{\"te'; exec sleep 60")
    assert read(make_pdf([["Rye"]]), PDF, seconds=1).text == "Page one"
    child("exec sleep 60")
    assert status(make_pdf([["Rye"]]), PDF, seconds=0.2) == "timeout"


def test_the_reader_gets_no_secrets(child, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "secret")
    child("""printf '{"text": "key=%s"}\\n' "$BRAVE_API_KEY" """)
    assert read(make_pdf([["Rye"]]), PDF).text == "key="
