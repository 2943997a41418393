"""Reads ten large pages at once, and prints the peak memory in MB and the seconds taken.

The memory is that of this process and its children together, as Linux reports it.
"""

import contextlib
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from sift.models.pages import MAX_HTML_BYTES, MAX_PDF_BYTES, Download
from sift.pages.extraction.extract import extract
from sift.transport.deadline import Deadline
from sift.urls.address import parse_url
from tests.fakes.pdf import make_pdf

URL = "https://example.com/"


def large_html():
    part = '<div class="row"><p>Part {} of a <a href="/a">long</a> page, with “words”. 🙂</p></div>'
    count = MAX_HTML_BYTES // (len(part.encode()) + 5)
    return "".join(map(part.format, range(count))).encode()


def large_pdf():
    pages = [
        [f"Line {line} of page {n} in a long report." for line in range(50)] for n in range(500)
    ]
    return make_pdf(pages, padding=MAX_PDF_BYTES - 2 * 2**20)


def megabytes():
    children = [p.read_text() for p in Path("/proc/self/task").glob("*/children")]
    total = 0
    for process in ["self", *" ".join(children).split()]:
        usage = Path(f"/proc/{process}/smaps_rollup").read_text()
        total += int(usage.partition("Pss:")[2].split()[0])
    return total / 1024


def read(path, kind):
    with path.open("rb") as body:
        download = Download(URL, "text/html" if kind == "html" else "application/pdf", body)
        return extract(download, parse_url(URL), Deadline.after(120))


if __name__ == "__main__":
    kind, path = sys.argv[1], Path(sys.argv[2]) / "large"
    path.write_bytes(large_html() if kind == "html" else large_pdf())
    peak, start = 0, time.monotonic()
    with ThreadPoolExecutor(10) as pool:
        readings = [pool.submit(read, path, kind) for _ in range(10)]
        while wait(readings, 0.02).not_done:
            with contextlib.suppress(OSError, IndexError):  # a thread or a child has just ended
                peak = max(peak, megabytes())
    assert all(reading.result().text for reading in readings)
    print(json.dumps([peak, time.monotonic() - start]))
