"""Words for a table's cells that hold only an icon, so that yes and no can be told apart."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sift.pages.extraction.styles import hides

_ICONS = """td svg, td img, td i, td span:empty, td input[type=checkbox], td [aria-label],
    td [class*=material-], td [class*=sr-only], td [class*=hidden]"""
_LABELS = "title, [class*=sr-only], [class*=visually], [class*=screen-reader], [class*=material-]"
_MEANINGS = {
    "✓": r"check(mark|ed)?|tick|yes|done|included",
    "✗": r"cross|x-?mark|x|times|close|cancel|unchecked|no|unavailable|not-included",
}
# A whole name, such as `fa-check`, `icon_cross-red` or `tick.svg`, and not `no-print` or `gap-x`.
_ICON_NAME = (
    r"(?<![\w-])((fa|bi|icon|ico|glyphicon|lucide|mdi|ti|svg|feather|red|green)[-_]+)*({})"
    r"([-_](icon|circle|square|solid|fill|bold|lg|sm|small|red|green))*(?![\w-])"
)
_NAMING = ("class", "data-icon", "src", "href", "xlink:href")
_MAX_ICONS = 3000
_MAX_LABEL_LENGTH = 40


def write_icons(tree: LexborHTMLParser) -> None:
    icons = tree.css(_ICONS)[:_MAX_ICONS] if tree.tags("td") else []
    cells = {cell.mem_id: cell for icon in icons if (cell := _cell(icon))}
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
    marks = [mark for node in cell.css("*")[:10] if not _is_hidden(mark := node.attributes)]
    for mark in marks:
        if mark.get("type") == "checkbox":
            return "☒" if "checked" in mark else "☐"
        words = mark.get("aria-label") or mark.get("alt") or mark.get("title")
        if words and len(words) <= _MAX_LABEL_LENGTH:
            return words
    values = (mark.get(name) or "" for mark in marks for name in _NAMING)
    return _meaning(" ".join(value[:200] for value in values if "flag" not in value))


def _is_hidden(mark: dict[str, str | None]) -> bool:
    return (
        "hidden" in mark
        or "hidden" in str(mark.get("class")).split()
        or hides(mark.get("style") or "")
    )


def _meaning(names: str) -> str:
    signs = (
        s for s, words in _MEANINGS.items() if re.search(_ICON_NAME.format(words), names.lower())
    )
    return next(signs, "")
