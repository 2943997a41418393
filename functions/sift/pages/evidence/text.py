"""A page's words in lower case, menus and small print included."""

import re
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

_MAX_CHARACTERS = 300_000
_MAX_NODE_CHARACTERS = 500_000
_MAX_HITS = 60


def page_text(tree: LexborHTMLParser) -> str:
    """Of a very long page, the beginning and the end, where notices are."""
    if tree.body is None:
        return ""
    # Cutting the scripts out of the string costs less than copying the tree to remove them.
    whole, pieces, start = tree.body.text(separator=" "), [], 0
    for node in tree.body.css("script, style"):
        if len(code := node.text(deep=False)) > 40:
            if (at := whole.find(code, start)) < 0:
                break
            pieces.append(whole[start:at])
            start = at + len(code)
    text = "".join([*pieces, whole[start:]])
    if len(text) > _MAX_CHARACTERS:
        text = f"{text[: _MAX_CHARACTERS // 2]} {text[-_MAX_CHARACTERS // 2 :]}"
    return " ".join(text.split()).lower()


def short_text(node: LexborNode | None) -> str:
    return " ".join(node.text(separator=" ")[:2000].split()).lower()[:300] if node else ""


def with_texts(nodes: Iterable[LexborNode]) -> Iterator[tuple[LexborNode, str]]:
    """Stops after so much text, since nested nodes could each hold the whole page."""
    left = _MAX_NODE_CHARACTERS
    for node in nodes:
        text = node.text()
        yield node, text[:300].strip().lower()
        if (left := left - len(text)) < 0:
            return


def says(text: str, keywords: Iterable[str], pattern: re.Pattern[str]) -> bool:
    """Tries the pattern only around the keywords, which is many times faster than everywhere."""
    return any(
        pattern.search(text, max(0, at - 120), at + 160)
        for keyword in keywords
        for at in _positions(text, keyword)
    )


def _positions(text: str, keyword: str) -> Iterator[int]:
    at = -1
    for _ in range(_MAX_HITS):
        if (at := text.find(keyword, at + 1)) < 0:
            return
        yield at
