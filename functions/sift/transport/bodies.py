"""A body's bytes, within a limit on their size both as they are sent and once they are inflated."""

import zlib
from collections.abc import Iterator

from sift.errors import Fault, InvalidReply

_PIECE_BYTES = 2**16


class TooLarge(Fault):
    def __init__(self) -> None:
        super().__init__("reply too large")


class Body:
    """`limit` may be lowered while the pieces are being read."""

    def __init__(self, chunks: Iterator[bytes], encoding: str, limit: int) -> None:
        self.limit = limit
        self.pieces = self._bounded(chunks)
        if encoding.lower() in ("gzip", "x-gzip", "deflate"):
            self.pieces = self._bounded(_inflate(self.pieces))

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
                raise TooLarge
            yield chunk


def _inflate(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Every member in turn. Like gzip itself, it ignores other bytes that follow the last."""
    member, first_byte = None, b""
    for chunk in chunks:
        while chunk := chunk if member else chunk.lstrip(b"\0"):  # zeros may pad a member
            first_byte = first_byte or chunk[:1]
            if not member and not chunk.startswith(first_byte):
                return
            member = member or zlib.decompressobj(32 + zlib.MAX_WBITS)  # gzip's header or zlib's
            try:
                yield member.decompress(chunk, _PIECE_BYTES)
            except zlib.error as error:
                raise InvalidReply("bad compression") from error
            chunk = member.unconsumed_tail
            if member.eof:
                chunk, member = member.unused_data, None
    if member:
        raise InvalidReply("bad compression")
