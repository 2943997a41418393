"""Taking out of a page what its visitors do not see."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sift.pages.extraction.limits import MAX_HIDDEN_LENGTH, check_time
from sift.pages.extraction.styles import Sheet, hides, is_only_font_size
from sift.parsing.text import one_line
from sift.transport.deadline import Deadline

_NEVER_HIDDEN = {"html", "head", "body", "script", "style", "meta", "link", "title"}
# A click opens these. `S:1` is how React names a part that it streams and then moves into place.
_OPENS = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tab-?(?:pane|content)|accordi|collaps|faq|read-?more|spoiler"
    r"|until-found|\bs:\d"
)
_NAMING = ("class", "id", "role", "hidden", "aria-labelledby", "data-slot")
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.S)
_TAG = re.compile(r"<[^<>]*>")
_MAX_CSS_LENGTH = 1_000_000


def drop_hidden(tree: LexborHTMLParser, html: str, deadline: Deadline) -> str:
    """Returns the text that was dropped."""
    dropped = []
    for node in _hidden_nodes(tree, deadline):
        if node.parent is None or node.tag in _NEVER_HIDDEN:  # it went with an ancestor
            continue
        check_time(deadline)
        if node.first_child is None or not (_opens(node) or _awaits_script(node, tree)):
            node.strip_tags(["style", "script"])
            dropped.append(node.text(separator=" "))
            node.decompose()
    dropped += [_TAG.sub(" ", node.html or "") for node in tree.tags("template")]
    dropped += [_TAG.sub(" ", comment) for comment in _COMMENT.findall(html)]
    return _join(dropped)


def _join(pieces: list[str]) -> str:
    """Menus and markers are many and short, so sentences go first where not all will fit."""
    lines = list(dict.fromkeys(" ".join(piece.split()) for piece in pieces))
    if sum(map(len, lines)) + len(lines) > MAX_HIDDEN_LENGTH:
        lines.sort(key=lambda line: not 40 <= len(line) <= 2000)
    kept = "\n".join(filter(None, lines))[:MAX_HIDDEN_LENGTH]
    return "\n".join(one_line(line, MAX_HIDDEN_LENGTH) for line in kept.split("\n"))


def _hidden_nodes(tree: LexborHTMLParser, deadline: Deadline) -> Iterator[LexborNode]:
    sheet = Sheet(_css(tree))
    yield from tree.css("[hidden], dialog:not([open])")
    for node in tree.css("[aria-hidden=true]"):
        check_time(deadline)
        if not _is_seen(node):
            yield node
    verdicts: dict[str, bool] = {}
    for node in tree.css("[style]"):
        style = node.attrs.get("style") or ""
        if style not in verdicts:
            check_time(deadline)
            verdicts[style] = hides(style)
        if verdicts[style] and not _is_undone(node, style):
            yield node
    if sheet.hiding:
        yield from _hidden_by_sheet(tree, sheet, deadline)


def _hidden_by_sheet(
    tree: LexborHTMLParser, sheet: Sheet, deadline: Deadline
) -> Iterator[LexborNode]:
    for attribute, mark in (("class", "."), ("id", "#")):
        suspects = {name[1:] for name in sheet.hiding if name[0] == mark}
        for node in tree.css(f"[{attribute}]") if suspects else ():
            if suspects.isdisjoint((node.attrs.get(attribute) or "").split()):
                continue
            check_time(deadline)
            names = {f".{name}" for name in (node.attrs.get("class") or "").split()}
            style = sheet.hiding_style(node.tag or "", names | {f"#{node.id}"})
            if style and not _is_undone(node, style):
                yield node


def _css(tree: LexborHTMLParser) -> str:
    sheets = [
        node.text()
        for node in tree.tags("style")
        if node.attrs.get("media") in (None, "", "all", "screen")
        and not (node.parent and node.parent.tag == "noscript")
    ]
    return "\n".join(sheets)[:_MAX_CSS_LENGTH]


def _is_undone(node: LexborNode, style: str) -> bool:
    if "data-w-id" in node.attrs and "opacity" in style:  # Webflow fades these in
        return True
    return (
        is_only_font_size(style)
        and not node.text(deep=False).strip()
        and any(_sets_own_size(child) for child in node.iter())
    )


def _sets_own_size(node: LexborNode) -> bool:
    if not node.is_element_node:
        return False
    return node.tag in ("div", "li", "table") or "font-size" in (node.attrs.get("style") or "")


def _is_seen(node: LexborNode) -> bool:
    """`aria-hidden` is also put on formulas, and on the whole page behind a consent dialog."""
    return "katex" in (node.attrs.get("class") or "") or bool(node.css_first("main, article, h1"))


def _opens(node: LexborNode) -> bool:
    parent = node.parent
    names = [node.attrs.get(name) for name in _NAMING]
    if parent is not None and node.tag in ("div", "section", "dd"):
        names.append(parent.attrs.get("class"))
    return bool(_OPENS.search(" ".join(filter(None, names)).lower()))


def _awaits_script(node: LexborNode, tree: LexborHTMLParser) -> bool:
    """A wrapper that holds the page's headline or main part, and most paragraphs, is the page."""
    if not node.css_first("main, article, h1") or len(node.text()) < 200:
        return False
    return 2 * len(node.css("p")) >= len(tree.tags("p"))
