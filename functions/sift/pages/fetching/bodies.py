"""Saving a body, if its type and size are ones that sift reads."""

import codecs
import contextlib
import itertools
import re
import tempfile
from collections.abc import Iterator
from typing import IO

from sift.errors import Fault
from sift.models.pages import MAX_HTML_BYTES, MAX_PDF_BYTES, NotRead
from sift.pages.fetching.visit import OpenResponse

_PDF = "application/pdf"
_PDF_START = b"%PDF-"
_IN_MEMORY_BYTES = 2**20
_MEDIA = re.compile(
    r"(image|video|audio|font|model)/|application/(x-)?(g?zip|tar|bzip|xz|7z|rar|zstd|wasm|vnd\.)"
)
_TEXT = re.compile(r"text/|application/(.*\+)?(xml|json)$")
_UNDECLARED = re.compile(r"$|.*/octet-stream$")


def save(answer: OpenResponse) -> tuple[str, IO[bytes]]:
    """The content type, and the body in a file that is positioned at its start."""
    content_type = answer.header("content-type")
    kind = content_type.partition(";")[0].strip().lower()
    body = answer.body(MAX_PDF_BYTES)
    try:
        _check_length(answer, MAX_PDF_BYTES)
        start = body.start(len(_PDF_START))
    except (NotRead, Fault):
        if _MEDIA.match(kind):  # it was opened only in case it is a PDF under a wrong label
            raise NotRead("unsupported") from None
        raise
    if kind == _PDF or start.lstrip().startswith(_PDF_START):
        content_type = _PDF
    elif _TEXT.match(kind) or (_UNDECLARED.match(kind) and not _is_binary(start)):
        body.limit = MAX_HTML_BYTES
        _check_length(answer, MAX_HTML_BYTES)
    else:
        raise NotRead("unsupported")
    return content_type, _spool(itertools.chain([start], body.pieces))


def _check_length(answer: OpenResponse, limit: int) -> None:
    length = answer.header("content-length")
    if length.isdecimal() and float(length) > limit:
        raise NotRead("too_large")


def _is_binary(start: bytes) -> bool:
    utf16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return b"\0" in start[:1024] and not utf16


def _spool(pieces: Iterator[bytes]) -> IO[bytes]:
    with contextlib.ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES))
        for piece in pieces:  # writelines would keep them all in memory until it had finished
            file.write(piece)
        file.seek(0)
        on_failure.pop_all()
    return file
