"""Refusing markup that the parser would choke on, since it cannot be interrupted."""

import re
from collections import Counter

from sift.models.pages import NotRead
from sift.pages.extraction.tree_cost import (
    ATTRIBUTES,
    FORMATTING,
    MAX_ATTRIBUTES,
    MAX_NODES,
    TAG,
    check_each_tag,
    weight,
)
from sift.transport.deadline import Deadline

# Up to each of these, the worst page that can be written takes about a second to parse.
_FEW_TAGS = 20_000
_FEW_ATTRIBUTES = 60_000
_FEW_OPTIONS = 3_000
_FEW_COMPARISONS = 50_000_000  # of one attribute with another of the same tag
_MAX_SUSPECT_LENGTH = 1_000_000  # of all the suspect tags together


def _plain_attributes(length: str) -> str:
    """Up to sixteen with a quoted value, two that may have none, and then the tag's end."""
    name = r"[ \n\t]++[-:_a-zA-Z0-9]++"
    value = rf"""(?:="[^"]{length}+"|='[^']{length}+')"""
    return rf"(?:{name}{value}){{0,16}}+(?:{name}(?:{value})?+){{0,2}}+[ \n\t]*+/?>"


_SHORT = _plain_attributes("{0,300}")
_NAMES = "|".join(sorted(FORMATTING - {"a"}))
# The tags that can cost more than their own length. All others are passed over in one search.
_SUSPECT = re.compile(
    rf"<(?=[a-zA-Z])(?:(?i:(?P<link>a)(?=[\s/>]))(?!{_SHORT})"
    rf"|(?i:(?=[bcefinstu])(?P<open>{_NAMES})(?=[\s/>]))(?!{_SHORT}[^<]*+</(?P=open)>)"
    r"|(?i:(?P<root>html|body)|(?P<option>option))"
    rf"|(?!a )[-a-zA-Z0-9]++(?!>|{_plain_attributes('*')}))",
    re.A,
)


def check_parse_cost(html: str, deadline: Deadline) -> None:
    if (tags := html.count("<")) > MAX_NODES:
        raise NotRead("too_large")
    if tags > _FEW_TAGS or not _is_ordinary(html, tags):
        check_each_tag(html, deadline)


def _is_ordinary(html: str, tags: int) -> bool:
    """Few tags are not enough: unclosed formatting is copied into every later paragraph, and each
    of a tag's attributes is compared with the others."""
    room, attributes = _MAX_SUSPECT_LENGTH, html.count("=") + 2 * tags
    heaviest_link = comparisons = 0
    kinds: Counter[str | None] = Counter()
    formatting: Counter[str] = Counter()
    for start in _SUSPECT.finditer(html):
        tag = _tag_at(html, start.start())
        if (room := room - len(tag)) < 0:
            return False
        count = len(ATTRIBUTES.findall(tag))
        if start.lastgroup and count > MAX_ATTRIBUTES:  # any other is most often `i<n` in a script
            return False
        attributes += count
        comparisons += count**2
        kinds[start.lastgroup] += 1
        if start["link"]:  # only one link is open at a time
            heaviest_link = max(heaviest_link, weight(tag))
        elif start["open"]:
            formatting[tag] += 1
    copies = sum(min(count, 3) * weight(tag) for tag, count in formatting.items())
    return (
        (copies + heaviest_link) * tags < MAX_NODES
        and comparisons < _FEW_COMPARISONS
        and attributes < _FEW_ATTRIBUTES
        and kinds["option"] < _FEW_OPTIONS
        and kinds["root"] < 20  # each repeat adds its attributes to the one element
    )


def _tag_at(html: str, position: int) -> str:
    tag = TAG.match(html, position)
    return tag[0] if tag else ""
