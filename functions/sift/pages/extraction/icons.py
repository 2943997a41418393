"""Words for a table's cells that hold only an icon, so that yes and no can be told apart."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_ICONS = (
    "td svg, td img, td i, td span:empty, td [aria-label], td [class*=sr-only], td [class*=hidden]"
)
_LABELS = "title, [class*=sr-only], [class*=visually], [class*=screen-reader]"
_MEANINGS = {
    "✗": r"cross|x-?mark|times|close|cancel|uncheck\w*|not|no|false|unavailable|x(?=\s|\.|$)",
    "✓": r"check(mark|ed)?|tick|yes|true|done|included",
}
_MAX_ICONS = 3000
_MAX_LABEL_LENGTH = 40


def write_icons(tree: LexborHTMLParser) -> None:
    cells = {cell.mem_id: cell for icon in tree.css(_ICONS)[:_MAX_ICONS] if (cell := _cell(icon))}
    for cell in cells.values():
        if len(text := cell.text(strip=True)) > _MAX_LABEL_LENGTH:
            continue
        label = cell.css_first(_LABELS) if text else None
        if text and not (label and label.text(strip=True) == text):
            continue
        if words := label.text() if label else _described(cell):
            cell.strip_tags(["span", "svg", "i", "div"])
            cell.insert_child(words)


def _cell(node: LexborNode | None) -> LexborNode | None:
    for _ in range(4):
        if node is None or node.tag == "td":
            return node
        node = node.parent
    return None


def _described(cell: LexborNode) -> str:
    marks = [node.attributes for node in cell.css("*")[:10]]
    for mark in marks:
        words = mark.get("aria-label") or mark.get("alt") or mark.get("title")
        if words and len(words) <= _MAX_LABEL_LENGTH:
            return words
    files = (
        str(mark.get("src") or mark.get("href") or "")[:200].rpartition("/")[2] for mark in marks
    )
    names = " ".join([*(str(mark.get("class")) for mark in marks), *files]).lower()[:500]
    found = (
        sign
        for sign, words in _MEANINGS.items()
        if re.search(rf"(?<![a-z])({words})(?![a-z])(?!-(wrap|border|repeat|\d))", names)
    )
    return next(found, "")
