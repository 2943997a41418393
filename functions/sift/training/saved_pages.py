"""The page that a labelled line carries or names."""

import io
from pathlib import Path
from typing import Any

from sift.errors import InputError
from sift.models.pages import MAX_HTML_BYTES, Content, Download
from sift.text.plain import one_line
from sift.transport.deadline import Deadline
from sift.urls.address import Address

_SECONDS_A_PAGE = 60


def labelled_page(
    row: dict[str, Any], where: str, folder: Path, pages: Path | None
) -> str | bytes | None:
    """From `html`, or `html_file` in the labelled file's `folder`, or `id` in `pages`."""
    for name in ("html", "html_file"):
        if not isinstance(row.get(name), str | None):
            raise InputError(f"{where}: {name} must be a string.")
    page: str | bytes
    if row.get("html"):
        page = row["html"].encode(errors="replace").decode()
    elif row.get("html_file"):
        page = _read_file(folder / row["html_file"].strip().replace("\\", "/"), where)
    elif pages and row.get("id") not in (None, ""):
        page = _read_file(pages / f"{str(row['id']).strip()}.html", where)
    else:
        return None
    if len(page.encode() if isinstance(page, str) else page) > MAX_HTML_BYTES:
        raise InputError(f"{where}: the page is over the limit of {MAX_HTML_BYTES:,} bytes.")
    return page


def read_page(page: str | bytes, address: Address) -> Content:
    """Raises `NotRead`, as for a page that was fetched."""
    from sift.pages.extraction.extract import extract, extract_html

    deadline = Deadline.after(_SECONDS_A_PAGE)
    if isinstance(page, str):
        return extract_html(page, address, deadline)
    download = Download(f"https://{address.canonical}", "text/html", io.BytesIO(page))
    return extract(download, address, deadline)


def _read_file(path: Path, where: str) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_HTML_BYTES + 1)
    except (OSError, ValueError) as error:
        why = error.strerror if isinstance(error, OSError) else "not a file name"
        name = one_line(str(path), 300)
        raise InputError(f"{where}: its page {name} cannot be read: {why}.") from error
