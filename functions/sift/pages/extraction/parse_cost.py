"""Refusing markup that the parser would choke on, since it cannot be interrupted."""

import re
from collections import Counter

from sift.models.pages import NotRead
from sift.pages.extraction.tree_cost import (
    ATTRIBUTES,
    FORMATTING,
    MAX_ATTRIBUTES,
    MAX_DEPTH,
    MAX_NAMES,
    MAX_NODES,
    MAX_STEPS,
    SMALL,
    TAG,
    check_each_tag,
    weight,
)
from sift.transport.deadline import Deadline

_ROOT = re.compile("<(?:html|body)", re.I)
_PLAIN_ATTRIBUTES = r"""(?:[ \n\t]++[\w:-]++(?:="[^"<]*+"|='[^'<]*+')?+){0,16}+[ \n\t]*+/?>"""
_UNUSUAL_TAG = re.compile(
    rf"<(?:[aA](?=\s[^<]{{2000}})|[a-zA-Z][\w-]*+(?!{_PLAIN_ATTRIBUTES}))", re.A
)
_NAME = re.compile(r' ([\w:-]++)="')
_LEAF = re.compile(
    r"<(?:(a|b|code|div|em|h[1-6]|i|li|p|span|strong|svg|td|th|tr|ul)|br|img)"
    r'(?: [\w:-]++="[^"<]*+"){0,16}+ ?(?(1)>[^<]*+</\1>|/?>)'
)
_OPEN_FORMATTING = re.compile(
    rf"<(?=[bcefinstu])({'|'.join(sorted(FORMATTING - {'a'}))})\b"
    rf"(?!{_PLAIN_ATTRIBUTES}[^<]*+</\1>)",
    re.I | re.A,
)


def check_parse_cost(html: str, deadline: Deadline) -> None:
    if (tags := html.count("<")) > MAX_NODES:
        raise NotRead("too_large")
    if not _is_ordinary(html if tags < MAX_DEPTH else _without_leaves(html), tags):
        check_each_tag(html, deadline)


def _without_leaves(html: str) -> str:
    """A long page without the elements that plainly end, which leaves little of a sound one."""
    nodes = 2 * (html.count("<") - html.count("</")) + html.count('="')
    if nodes > MAX_NODES or len({name[1] for name in _NAME.finditer(html)}) > MAX_NAMES:
        return html
    for _ in range(8):
        html, count = _LEAF.subn("", html)
        if count < 100:
            break
    return html


def _is_ordinary(html: str, tags: int) -> bool:
    """True if the page is cheap however its tags nest. Most are, and this is far quicker to see."""
    if html.count("<") * tags > MAX_STEPS:
        return False
    room, longest_link = SMALL, 0
    for start in _UNUSUAL_TAG.finditer(html):
        tag = _tag_at(html, start.start())
        room -= len(tag)
        if room < 0 or (len(tag) > 1000 and len(ATTRIBUTES.findall(tag)) > MAX_ATTRIBUTES):
            return False
        if start[0].lower() == "<a":
            longest_link = max(longest_link, len(tag))
    formatting: Counter[str] = Counter()
    for start in _OPEN_FORMATTING.finditer(html):
        tag = _tag_at(html, start.start())
        formatting[tag] += 1
        if (room := room - len(tag)) < 0:
            return False
    copies = sum(min(count, 3) * weight(tag) for tag, count in formatting.items())
    return (copies + longest_link // 200) * tags < MAX_NODES and len(_ROOT.findall(html)) < 20


def _tag_at(html: str, position: int) -> str:
    tag = TAG.match(html, position)
    return tag[0] if tag else ""
