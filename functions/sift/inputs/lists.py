"""Search results that a user keeps as a table, or as a list of addresses."""

from sift.errors import InputError
from sift.inputs.files import Table, is_table
from sift.inputs.records import URL_NAMES
from sift.text.plain import one_line
from sift.urls.address import parse_url

_KEY_NAMES = (*URL_NAMES, "urls", "links", "address", "website")


def results_in_text(text: str, name: str) -> list[dict[str, str]]:
    if table := Table.find(text, _KEY_NAMES):
        key = next(column for column in _KEY_NAMES if column in table.names)
        return [_record(table, key, line, cells, name) for line, cells in table.rows]
    results: list[dict[str, str]] = []
    has_cells = is_table(text)
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        url = line.lstrip("-*• ").strip("\"',;<>")
        if len(url.split()) == 1 and parse_url(url) and not has_cells:
            results.append({"url": url})
        elif url and not line.startswith(("#", "```")) and (results or "//" in line):
            raise InputError(
                f"{name}, line {number}, is not one URL: it reads '{one_line(line, 40)}'. Give"
                " JSON, a list of URLs, or CSV with a header such as url,title,description."
            )
    if not results:
        raise InputError(f"{name} is not valid JSON, a list of URLs, or CSV with a url column.")
    return results


def _record(table: Table, key: str, line: int, cells: list[str], name: str) -> dict[str, str]:
    if any(map(str.strip, cells[len(table.names) :])):
        raise InputError(f"{name}, line {line}, has more cells than the header. Check its quotes.")
    record = dict(zip(table.names, map(str.strip, cells), strict=False))
    return record | {"url": record.get(key, "")}
