"""Taking out of a page what its visitors do not see."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sift.pages.extraction.limits import check_time
from sift.pages.extraction.styles import Sheet, hides, is_only
from sift.text.instructions import addresses_ai, smuggles_instructions, without_markup
from sift.text.invisible import visible
from sift.transport.deadline import Deadline

_NEVER_HIDDEN = {"html", "head", "body", "script", "meta", "link", "title"}
# A click opens these. `S:1` is how React names a part that it streams and then moves into place.
_OPENS = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tab-?(?:pane|content)|accordi|collaps|faq|read-?more|spoiler"
    r"|until-found|\bs:\d"
)
_INLINE = {"a", "button", "i", "img", "label", "li", "p", "span", "ul"}
_NAMING = ("class", "id", "role", "hidden", "aria-labelledby", "data-slot")
_MAX_CSS_LENGTH = 1_000_000
_MAX_COPIES = 100
_Hidden = tuple[LexborNode, str]  # with the style that hides it, unless an attribute does


def drop_hidden(tree: LexborHTMLParser, html: str, deadline: Deadline) -> list[str]:
    """Returns the text that was dropped. The style sheets go too."""
    dropped = []
    for node, style in _hidden_nodes(tree, deadline):
        if node.parent is None or node.tag in _NEVER_HIDDEN:  # it went with an ancestor
            continue
        check_time(deadline)
        if node.first_child is None or not (_opens(node, style) or _awaits_script(node, tree)):
            node.strip_tags(["script"])
            dropped.append(node.text(separator=" "))
            node.decompose()
    markup = [*(node.html or "" for node in tree.tags("template")), *_comments(html)]
    return dropped + [without_markup(piece) for piece in dict.fromkeys(markup)]


def holds_instructions(hidden: list[str], shown: str) -> bool:
    """A hidden copy of what the page shows, as in a layout for phones, hides nothing."""
    pieces = dict.fromkeys(hidden)
    if addresses_ai(whole := ". ".join(pieces)):
        shown = "".join(shown.split())
        long_first = sorted(pieces, key=len, reverse=True)[:_MAX_COPIES]
        copies = {piece for piece in long_first if "".join(visible(piece).split()) in shown}
        if addresses_ai(". ".join(piece for piece in pieces if piece not in copies)):
            return True
    return smuggles_instructions(whole)


def _comments(html: str) -> Iterator[str]:
    return (part.partition("<!--")[2] for part in html.split("-->"))


def _hidden_nodes(tree: LexborHTMLParser, deadline: Deadline) -> Iterator[_Hidden]:
    sheet = Sheet(_css(tree))
    tree.strip_tags(["style"])
    yield from ((node, "") for node in tree.css("[hidden], dialog:not([open])"))
    for node in tree.css("[aria-hidden=true]"):
        check_time(deadline)
        if node.first_child is not None and not _is_seen(node):
            yield node, ""
    verdicts: dict[str, bool] = {}
    for node in tree.css("[style]"):
        style = node.attrs.get("style") or ""
        if style not in verdicts:
            check_time(deadline)
            verdicts[style] = hides(style)
        if verdicts[style] and not _is_undone(node, style):
            yield node, style
    if sheet.hiding:
        yield from _hidden_by_sheet(tree, sheet, deadline)


def _hidden_by_sheet(tree: LexborHTMLParser, sheet: Sheet, deadline: Deadline) -> Iterator[_Hidden]:
    for attribute, mark in (("class", "."), ("id", "#")):
        suspects = {name[1:] for name in sheet.hiding if name[0] == mark}
        for node in tree.css(f"[{attribute}]") if suspects else ():
            if suspects.isdisjoint((node.attrs.get(attribute) or "").split()):
                continue
            check_time(deadline)
            names = {f".{name}" for name in (node.attrs.get("class") or "").split()}
            style = sheet.hiding_style(node.tag or "", names | {f"#{node.id}"})
            if style and not _is_undone(node, style):
                yield node, style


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
        is_only(style, "font")  # a child can undo it, as layouts that close gaps do
        and not node.text(deep=False).strip()
        and any(_sets_own_size(child) for child in node.iter())
    )


def _sets_own_size(node: LexborNode) -> bool:
    if not node.is_element_node:
        return False
    return node.tag in ("div", "li", "table") or "font-size" in (node.attrs.get("style") or "")


def _is_seen(node: LexborNode) -> bool:
    """`aria-hidden` is also put on formulas, and on the whole page behind a consent dialog."""
    return "katex" in (node.attrs.get("class") or "") or _holds_the_page(node)


def _opens(node: LexborNode, style: str) -> bool:
    """A click undoes `display: none`. Text that is also tiny or off the screen stays unseen."""
    if not is_only(style, "display"):
        return False
    parent = node.parent
    names = [node.attrs.get(name) for name in _NAMING]
    if parent is not None and node.tag in ("div", "section", "dd"):
        names.append(parent.attrs.get("class"))
    return bool(_OPENS.search(" ".join(filter(None, names)).lower()))


def _awaits_script(node: LexborNode, tree: LexborHTMLParser) -> bool:
    """A wrapper that holds the page's headline or main part, and most paragraphs, is the page."""
    if not _holds_the_page(node) or len(node.text()) < 200:
        return False
    return 2 * len(node.css("p")) >= len(tree.tags("p"))


def _holds_the_page(node: LexborNode) -> bool:
    return node.tag not in _INLINE and bool(node.css_first("main, article, h1"))
