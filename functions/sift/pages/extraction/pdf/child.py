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


def main(memory: int, seconds: int, room: int) -> None:
    import pypdfium2  # type: ignore[import-untyped]
    from glyphs import page_text  # type: ignore[import-not-found]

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
    for number in range(len(document)):
        with contextlib.suppress(pypdfium2.PdfiumError), contextlib.closing(document[number]) as p:
            text = page_text(p, document.formenv)[:room]
            _say(text=text)
            room -= len(text)
        if room <= 0:
            return
    _say(is_whole=True)


if __name__ == "__main__":
    sys.path += sys.argv[4:]
    main(*map(int, sys.argv[1:4]))
