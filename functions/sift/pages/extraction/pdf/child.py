"""A program that reads a PDF from standard input, and prints a JSON line for each page.

It runs apart from sift, and imports none of it, because pdfium is not thread-safe and a file can
make it hang, crash or take any amount of memory.
"""

import contextlib
import json
import sys


def _limit(memory: int, seconds: int) -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))  # in case the parent dies
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


def _say(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def main(memory: int, seconds: int, room: int, links: int) -> None:
    import pypdfium2  # type: ignore[import-untyped]
    from annotations import fill_in, mark_links  # type: ignore[import-not-found]
    from glyphs import mended_glyphs  # type: ignore[import-not-found]

    _limit(memory, seconds)
    try:
        document = pypdfium2.PdfDocument(sys.stdin.buffer)
    except pypdfium2.PdfiumError as error:
        locked = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        _say(status="wall" if error.err_code in locked else "failed")
        return
    with contextlib.suppress(pypdfium2.PdfiumError):
        document.init_forms()
    with contextlib.suppress(UnicodeError):
        _say(**{name: value[:100_000] for name, value in document.get_metadata_dict().items()})
    urls: dict[str, int] = {}
    for number in range(len(document)):
        text = ""
        with contextlib.suppress(pypdfium2.PdfiumError), contextlib.closing(document[number]) as p:
            glyphs = mended_glyphs(p)
            fill_in(p, document.formenv, glyphs)
            if links:
                mark_links(p, glyphs, urls)
            text = "".join(glyph.text for glyph in glyphs)[:room]
        _say(text=text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))
        room -= len(text)
        if room <= 0:
            return
    _say(urls=list(urls))  # only after the last page


if __name__ == "__main__":
    sys.path += sys.argv[5:]
    main(*map(int, sys.argv[1:5]))
