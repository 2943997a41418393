"""Reading a body, within limits on its size both as it is sent and once it is inflated."""

import codecs
import contextlib
import itertools
import re
import tempfile
import zlib
from collections.abc import Iterator
from typing import IO

from sift.models.pages import MAX_HTML_BYTES, MAX_PDF_BYTES, NotRead
from sift.pages.fetching.visit import OpenResponse

_PDF = "application/pdf"
_PDF_START = b"%PDF-"
_PIECE_BYTES = 2**16
_IN_MEMORY_BYTES = 2**20
_MEDIA = re.compile(
    r"(image|video|audio|font|model)/|application/(x-)?(g?zip|tar|bzip|xz|7z|rar|zstd|wasm|vnd\.)"
)
_TEXT = re.compile(r"text/|application/(.*\+)?(xml|json)$")
_UNDECLARED = re.compile(r"$|.*/octet-stream$")


class Body:
    """The inflated bytes of an answer. `limit` may be lowered while they are being read."""

    def __init__(self, answer: OpenResponse, limit: int) -> None:
        self.limit = limit
        chunks = self._bounded(answer.chunks)
        encoding = answer.header("content-encoding").lower()
        if encoding in ("gzip", "x-gzip", "deflate"):
            chunks = self._bounded(_inflate(chunks))
        elif encoding in ("br", "zstd", "compress") or "," in encoding:
            raise NotRead("unsupported")
        self.pieces = chunks

    def start(self, size: int) -> bytes:
        """Reads on until it has at least `size` bytes, or the body ends."""
        start = bytearray()
        while len(start) < size and (piece := next(self.pieces, None)) is not None:
            start += piece
        return bytes(start)

    def _bounded(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        size = 0
        for chunk in chunks:
            if (size := size + len(chunk)) > self.limit:
                raise NotRead("too_large")
            yield chunk


def save(answer: OpenResponse) -> tuple[str, IO[bytes]]:
    """The content type, and the body in a file that is positioned at its start."""
    content_type = answer.header("content-type")
    kind = content_type.partition(";")[0].strip().lower()
    if _MEDIA.match(kind) and not _TEXT.match(kind):
        raise NotRead("unsupported")
    _check_length(answer, MAX_PDF_BYTES)
    body = Body(answer, MAX_PDF_BYTES)
    start = body.start(len(_PDF_START))
    if kind == _PDF or start.startswith(_PDF_START):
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


def _inflate(chunks: Iterator[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(32 + zlib.MAX_WBITS)  # takes a gzip or a zlib header
    try:
        for chunk in chunks:
            while not inflater.eof and (piece := inflater.decompress(chunk, _PIECE_BYTES)):
                yield piece
                chunk = inflater.unconsumed_tail
    except zlib.error as error:
        raise NotRead("failed") from error
    if not inflater.eof:
        raise NotRead("failed")
