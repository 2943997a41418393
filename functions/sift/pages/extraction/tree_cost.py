"""An estimate of what the parser would spend on a page, tag by tag.

This follows the HTML standard's tree building just far enough to estimate the work: the parser
searches its open elements at each tag, compares each attribute with the others, and copies every
unclosed formatting element into each later paragraph.
"""

import re
from collections import Counter

from sift.models.pages import NotRead
from sift.pages.extraction.limits import check_time
from sift.transport.deadline import Deadline

MAX_NODES = 500_000  # elements and attributes
MAX_STEPS = 100_000_000
MAX_DEPTH = 10_000
MAX_NAMES = 5_000
MAX_ATTRIBUTES = 500

_SPACE = r"\t\n\f\r "
_ATTRIBUTE = (
    rf"""[{_SPACE}/]*+([^{_SPACE}/>][^{_SPACE}/>=]*+)"""
    rf"""(?:[{_SPACE}]*+=[{_SPACE}]*+(?:"[^"]*+"?|'[^']*+'?|[^{_SPACE}>]*+))?+"""
)
ATTRIBUTES = re.compile(_ATTRIBUTE)
_UNNAMED = _ATTRIBUTE.replace("+([", "+(?:[")
TAG = re.compile(
    rf"<(?:(/?)([a-zA-Z][^{_SPACE}/>]*+)((?:{_UNNAMED})*+)([{_SPACE}/]*+)"
    r"|!--(?:-?>|.*?(?:--!?>|\Z))|[!?/][^>]*+)",
    re.S,
)
_RAW_END = {
    name: re.compile(rf"</{name}[{_SPACE}/>]", re.I | re.A)
    for name in "iframe noembed noframes script style textarea title xmp".split()
}
_VOID = set("area base br col embed hr img input link meta param source track wbr".split())
FORMATTING = set("a b big code em font i nobr s small strike strong tt u".split())
_TABLE = {"table", "tbody", "tfoot", "thead", "tr", "td", "th", "caption"}
_SCOPES = {"table", "td", "th", "caption", "applet", "marquee", "object", "template", "select"}
_SCOPES |= {"foreignobject", "desc", "mi", "mo", "mn", "ms", "mtext", "annotation-xml"}
_LISTS = {"ul", "ol", "dl", "menu"}
_BLOCKS = {*_TABLE, *_SCOPES, *_LISTS} | set(
    """address article aside blockquote button center dd details dir div dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup li listing main nav noscript p pre search
    section summary""".split()
)
_HTML = {*_BLOCKS, *FORMATTING, "span", "sub", "sup", "var", "ruby"}  # even inside an SVG
# For an end tag, the open elements that it cannot close. Any block stops an inline element's.
_STOPS = dict.fromkeys(_BLOCKS, _SCOPES) | {name: {"table", "template"} for name in _TABLE}
_STOPS |= {"li": _SCOPES | _LISTS, "p": _SCOPES | {"button"}, "noscript": _BLOCKS}
# For a start tag that ends the one before it, where the search for that one stops.
_SIBLINGS = {name: _BLOCKS - {"div", "p"} for name in ("li", "dd", "dt", "a", "option")}
_SIBLINGS |= {name: _STOPS[name] for name in ("p", "td", "th", "tr")}


def weight(attributes: str) -> int:
    """The memory that a copy of an element takes, in nodes."""
    return 1 + len(attributes) // 200 + len(ATTRIBUTES.findall(attributes[:5000]))


def check_each_tag(html: str, deadline: Deadline) -> None:
    tally, position = _Tally(), 0
    while tag := TAG.search(html, position):
        position = tag.end()
        closes, name, attributes, tail = tag.groups()
        if not name:
            tally.nodes += 1
        elif closes:
            tally.close(name := name.lower(), _STOPS.get(name, _BLOCKS))
        elif (name := name.lower()) in _RAW_END and not tally.foreign:
            end = _RAW_END[name].search(html, position)
            position = end.start() if end else len(html)
            tally.nodes += 1
        else:
            tally.open(name, attributes, tail)
        if attributes:
            tally.count_attributes(name, attributes)
        tally.tags += 1
        if not tally.tags % 128:
            tally.check()
            check_time(deadline)
    tally.check()


class _Tally:
    def __init__(self) -> None:
        self.tags = self.nodes = self.steps = self.options = self.root_attributes = 0
        self.foreign = 0  # how many SVG and MathML elements are open
        self.names: set[str] = set()
        self.stack: list[tuple[str, str]] = []
        self.open_names: Counter[str] = Counter()
        self.unclosed: Counter[tuple[str, str]] = Counter()
        self.copies = 0  # the nodes that it takes to reopen the unclosed formatting

    def check(self) -> None:
        if (
            self.nodes > MAX_NODES
            or self.steps > MAX_STEPS
            or len(self.stack) > MAX_DEPTH
            or len(self.names) > MAX_NAMES
        ):
            raise NotRead("too_large")

    def count_attributes(self, name: str, attributes: str) -> None:
        names = []
        for found in ATTRIBUTES.finditer(attributes):
            names.append(found[1])
            if len(names) + self.root_attributes > MAX_ATTRIBUTES:
                raise NotRead("too_large")
        if name in ("html", "body"):  # each repeat adds to the one element
            self.root_attributes += len(set(names) - self.names)
        self.names.update(names)
        self.nodes += len(names)
        self.steps += len(names) ** 2

    def open(self, name: str, attributes: str, tail: str) -> None:
        self.nodes += 2  # with the text that follows it
        self.steps += len(self.stack)
        if name in _VOID or name in ("html", "head", "body"):
            return
        if tail[-1:] == "/" and (name in ("svg", "math") or (self.foreign and name not in _HTML)):
            return
        if name in _SIBLINGS:
            self.close(name, _SIBLINGS[name])
        if name in FORMATTING:  # each is compared with those that are open
            self.steps += 10 * len(self.stack)
        elif name == "option":  # each makes the parser look over the others
            self.options += 1
            self.steps += (15 if "selected" in attributes.lower() else 3) * self.options
        elif name == "select":
            self.options = 0
        elif name in ("svg", "math"):
            self.foreign += 1
        self.names.add(name)
        self.stack.append((name, attributes))
        self.open_names[name] += 1

    def close(self, name: str, stops: set[str]) -> None:
        stack = self.stack
        self.steps += len(stack)
        self.nodes += self.copies
        for place in reversed(range(len(stack) if self.open_names[name] else 0)):
            self.steps += 30  # this search is far slower than the parser's
            if stack[place][0] == name:
                while len(stack) > place + 1:
                    self.abandon(stack.pop())
                stack.pop()
                self.open_names[name] -= 1
                self.foreign -= name in ("svg", "math")
                if self.copies and name in ("td", "th", "tr", "table"):
                    self.forget()
                return
            if stack[place][0] in stops:
                break

    def abandon(self, element: tuple[str, str]) -> None:
        name, attributes = element
        self.open_names[name] -= 1
        self.foreign -= name in ("svg", "math")
        if name in FORMATTING and self.unclosed[element] < 3:  # the parser keeps three alike
            self.unclosed[element] += 1
            self.copies += weight(attributes)

    def forget(self) -> None:
        self.unclosed.clear()
        self.copies = 0
