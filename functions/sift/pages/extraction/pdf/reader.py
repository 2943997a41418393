"""A PDF's text, read by a child process that is stopped at the deadline."""

import contextlib
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO, NamedTuple

from sift.models.pages import Content, NotRead
from sift.models.results import MAX_DESCRIPTION_LENGTH, MAX_TITLE_LENGTH
from sift.pages.extraction.limits import MAX_TEXT_LENGTH, check_time
from sift.pages.extraction.metadata import author_name, find_date
from sift.pages.extraction.pdf.lines import as_paragraphs
from sift.pages.extraction.plain import clean_text
from sift.text.instructions import smuggles_instructions
from sift.text.invisible import visible
from sift.text.plain import plain_line
from sift.transport.deadline import Deadline

_MAX_MEMORY = 160 * 2**20
_SPARE_SECONDS = 0.2  # to hand over the pages read so far before the caller stops waiting
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")


class Pdf(NamedTuple):
    about: dict[str, str]
    pages: list[str]  # as `glyphs` wrote them
    urls: list[str]
    is_whole: bool

    @property
    def maker(self) -> str:
        return f"{self.about.get('Creator')} {self.about.get('Producer')}"


def read_pages(body: IO[bytes], deadline: Deadline, links: bool = False) -> Pdf:
    check_time(deadline)
    deadline = deadline.within(max(deadline.remaining - _SPARE_SECONDS, deadline.remaining / 2))
    try:
        output, exit_code = _run_child(body, deadline, links)
    except OSError:
        raise NotRead("failed") from None
    # What follows the last line break is a line that the child did not finish.
    lines = [json.loads(line) for line in output.split(b"\n")[:-1]]
    about, pages = lines[0] if lines else {}, [line["text"] for line in lines if "text" in line]
    if not any(visible(page).strip() for page in pages):
        check_time(deadline)
        raise NotRead(about.get("status", "failed" if exit_code else "unsupported"))
    return Pdf(about, pages, lines[-1].get("urls", []), "urls" in lines[-1])


def read_pdf(body: IO[bytes], deadline: Deadline) -> Content:
    pdf = read_pages(body, deadline)
    raw, about = as_paragraphs(pdf.pages, pdf.maker), pdf.about
    title, subject = about.get("Title", ""), about.get("Subject", "")
    return Content(
        clean_text(raw),
        title=plain_line(title, MAX_TITLE_LENGTH),
        description=plain_line(subject, MAX_DESCRIPTION_LENGTH),
        author=author_name(about.get("Author", "")),
        published=_date(about.get("CreationDate", "")),
        modified=_date(about.get("ModDate", "")),
        truncated=not pdf.is_whole,
        hides_instructions=smuggles_instructions(raw, title, subject),
    )


def _date(text: str) -> str | None:
    return find_date("-".join(found.groups())) if (found := _DATE.match(text)) else None


def _run_child(body: IO[bytes], deadline: Deadline, links: bool) -> tuple[bytes, int]:
    # Given a file, pdfium reads only the parts that it needs, and skips the pictures.
    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(body, file)
        file.seek(0)
        with subprocess.Popen(
            _command(deadline, links),
            stdin=file,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={k: os.environ[k] for k in ("LD_LIBRARY_PATH", "SYSTEMROOT") if k in os.environ},
        ) as child:
            try:
                while deadline.remaining:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        output, _ = child.communicate(timeout=min(0.1, deadline.remaining))
                        return output, child.returncode
            finally:
                child.kill()
            return child.communicate()[0], child.returncode


def _command(deadline: Deadline, links: bool) -> list[str]:
    """The child is told where pypdfium2 is, since on Lambda only the runtime's own path has it."""
    spec = importlib.util.find_spec("pypdfium2")
    if spec is None or spec.origin is None:
        raise NotRead("unsupported")
    limits = _MAX_MEMORY, int(deadline.remaining) + 2, MAX_TEXT_LENGTH, int(links)
    program, packages = Path(__file__).with_name("child.py"), Path(spec.origin).parents[1]
    return [
        sys.executable,
        "-I",
        "-S",
        "-B",
        *map(str, (program, *limits, packages, program.parent)),
    ]
