"""What a browser would make of a page's markup before it is read."""

import re
from itertools import islice

from selectolax.lexbor import LexborHTMLParser

_TEMPLATE = re.compile(r"<(/?)template\b([^<>]*)>", re.I)
_WRITTEN_AS_XML = re.compile(r"<i(?:frame)?\s[^<>]*+(?<=/)>")
_SELF_CLOSED = re.compile(r"<(div|i|iframe|script|span|style|textarea|title)\b([^<>]*+)(?<=/)>")
_STRUCK = "[style*=line-through], .line-through, .text-decoration-line-through"
_PLAIN_SELECTOR = re.compile(r"(?a)([a-z]*+[.#][a-zA-Z][\w-]*+( ?> ?(?=.)| )?){1,3}")
_MAX_RULES = 20


def for_parsing(html: str) -> str:
    """Opens shadow roots, and closes XHTML's `<iframe/>`, which would hold the rest of the page."""
    if html.startswith("<?xml") or _WRITTEN_AS_XML.search(html):
        html = _SELF_CLOSED.sub(r"<\1\2></\1>", html)
    if "mml:math" in html:
        html = re.sub(r"<(/?)mml:", r"<\1", html)
    if "shadowroot" not in html:
        return html
    is_shadow: list[bool] = []

    def opened(tag: re.Match[str]) -> str:
        if tag[1]:
            return "</span>" if is_shadow and is_shadow.pop() else tag[0]
        is_shadow.append("shadowroot" in tag[2].lower())
        return "<span>" if is_shadow[-1] else tag[0]

    return _TEMPLATE.sub(opened, html)


def struck_nodes(tree: LexborHTMLParser, html: str) -> set[int]:
    """The `mem_id` of each element that a style strikes out."""
    if "line-through" not in html:
        return set()
    selectors = [_STRUCK]
    for found in islice(re.finditer("line-through", html), _MAX_RULES):
        rule = html[max(0, found.start() - 500) : found.start()].rpartition("{")
        if "}" not in rule[2] and rule[2].count("/*") == rule[2].count("*/"):
            listed = re.split(r"[{}]|<style[^>]*>|\*/", rule[0])[-1].split(",")
            selectors += filter(_PLAIN_SELECTOR.fullmatch, map(str.strip, listed))
    return {node.mem_id for node in tree.css(", ".join(selectors))}
