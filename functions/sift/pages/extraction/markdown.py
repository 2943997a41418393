"""One walk over a page's tree, which writes each block of text as Markdown."""

import functools
import re

from selectolax.lexbor import LexborNode

from sift.pages.extraction.inline import is_a_mark, is_set_apart, off_the_line
from sift.pages.extraction.limits import MAX_TEXT_LENGTH, check_time
from sift.pages.extraction.outline import Block, Box, Outline
from sift.pages.extraction.tables import fold_table
from sift.text.invisible import visible
from sift.transport.deadline import Deadline

HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_BLOCKS = {
    *HEADINGS,
    *"""address article aside blockquote body caption center dd details div dl dt fieldset
    figcaption figure footer form header hgroup hr legend li main menu noscript ol p pre section
    summary table td th tr ul""".split(),
}
_SKIPPED = set(
    """-comment annotation audio canvas datalist embed iframe img input link map meta nav noembed
    noframes object option picture rp rt script select source style svg template textarea title
    video""".split()
)
_TITLED = {*HEADINGS, "section", "dt"}
_SPECIAL = {"a", "button", "code", "sub", "sup"}
_STRIKING = {"del", "s", "strike"}
_STRUCK_CLASSES = {"strike", "strikethrough", "old-price", "was-price", "price-old", "price-was"}
_CONTROLS = {"input", "select", "textarea"}
_LANGUAGE = re.compile(r"\b(?:language|lang|highlight-source|highlight)-([\w+#]{1,20})")
_UNSPOKEN = re.compile(r"sr-only|screen-reader|visually-?hidden|headerlink|editsection|material-")
_BREAK = "\0"  # the parser leaves none in a page's text
_MAX_INDENT = 40
_MAX_BOXES = 150_000


def read_outline(body: LexborNode, struck: set[int], deadline: Deadline) -> Outline:
    return _Writer(struck).walk(body, deadline)


class _Writer:
    def __init__(self, struck: set[int]) -> None:
        self.struck = struck
        self.outline = Outline()
        self.box = Box("", "", None, 0)
        self.parts: list[str] = []
        self.is_unspoken = functools.cache(_UNSPOKEN.search)  # a page repeats its classes
        self.linked = 0
        self.written = 0
        self.item: Box | None = None  # a list item whose marker is not yet written

    def walk(self, body: LexborNode, deadline: Deadline) -> Outline:
        """Keeps its own stack, since a page can be nested more deeply than Python's."""
        stack: list[tuple[LexborNode, str]] = []
        parts, links, steps = self.parts, 0, 0
        struck_at = -1  # the depth of the element that strikes its text out, if any does
        node: LexborNode | None = body
        while node is not None or stack:
            if node is None:
                node, tag = stack.pop()
                if tag == "a":
                    links -= 1
                elif tag:
                    self.close()
                if len(stack) <= struck_at:
                    struck_at = -1
            elif (tag := node.tag or "") == "-text":
                text = node.text_content or ""
                if parts or not text.isspace():
                    parts.append(
                        text if struck_at < 0 or text.isspace() else f" ~~{text.strip()}~~ "
                    )
                    if links:
                        self.linked += len(text.strip())
            elif tag in _SKIPPED:
                if tag in _CONTROLS and node.attrs.get("type") not in ("checkbox", "hidden"):
                    self.box.has_controls = True
            elif (kind := self.enter(node, tag)) is not None:
                steps += 1
                if not steps % 256:
                    check_time(deadline)
                    self.outline.is_cut |= len(self.outline.boxes) > _MAX_BOXES
                links += kind == "a"
                if struck_at < 0 and (
                    tag in _STRIKING or (self.struck and node.mem_id in self.struck)
                ):
                    struck_at = len(stack)
                stack.append((node, kind))
                node = None if self.outline.is_cut else node.first_child
                continue
            node = node.next if stack else None
        return self.outline

    def enter(self, node: LexborNode, tag: str) -> str | None:
        """What to close afterwards, or None if the element's children are not to be walked."""
        if tag in _BLOCKS:
            self.open(node, tag)
            if tag == "pre":
                self.write_code(node)
            elif not (tag == "ul" and _is_a_menu(node, self.box)):
                return tag
            self.close()
            return None
        if tag == "br":
            self.parts.append(_BREAK)
            return None
        if node.first_child is None:
            return None
        if self.parts and self.parts[-1][-1:] != " " and is_a_mark(node, tag):
            tag = "sup"
        if names := node.attrs.get("class"):
            if self.is_unspoken(names):
                if (unseen := node.text()) in ("/", "⁄", "+"):  # the parts of a fraction
                    self.parts.append(unseen.replace("+", " "))
                self.outline.unseen.append(unseen)
                return None
            if (
                self.parts
                and self.parts[-1][-1:].isalnum()
                and tag != "sup"
                and is_set_apart(node, names)
            ):
                self.parts.append(" ")
            if names in _STRUCK_CLASSES:
                self.struck.add(node.mem_id)
        return self.enter_inline(node, tag) if tag in _SPECIAL else ""

    def enter_inline(self, node: LexborNode, tag: str) -> str | None:
        if tag == "a" and self.box.tag in HEADINGS:
            return None if node.text().strip() == "#" else ""  # a permalink, unlike the # of C#
        if tag == "a":
            return "a" if "href" in node.attrs else ""
        if tag == "button":  # only an accordion's button says anything
            asks = self.box.tag in HEADINGS or node.text().rstrip().endswith("?")
            if not asks:
                self.box.has_controls = True
            return "" if asks else None
        if tag == "code" and (code := node.text().strip()):
            self.parts.append(f"`` {code} ``" if "`" in code else f"`{code}`")
            return None
        if tag in ("sup", "sub") and len(text := " ".join(node.text().split())) < 40:
            self.parts.append(off_the_line(node, "".join(self.parts[-3:]), text))
            return None
        return ""

    def open(self, node: LexborNode, tag: str) -> None:
        if self.parts:
            self.flush()
        outer, given = self.box, node.attributes
        names = given.get("class") or ""
        for name in ("id", "role", "itemprop"):
            # A heading's id, and a section's, are made from its words, and do not give its role.
            if name in given and (name != "id" or tag not in _TITLED or given[name] == "comments"):
                names = f"{names} {given[name]}"
        box = self.box = Box(tag, names, outer, len(self.outline.blocks), 0, outer.indent)
        box.outer_list = outer.outer_list
        if tag in ("td", "th"):
            box.span = min(_number(given.get("colspan")), 20) or 1, _number(given.get("rowspan"))
        elif tag in ("ol", "ul"):
            box.number, box.outer_list = _number(given.get("start")), outer.outer_list or box
        elif tag == "li" and len(box.indent) < _MAX_INDENT:
            bullet = f"{outer.number}. " if outer.tag == "ol" else "- "
            outer.number += 1
            box.marker, box.indent = outer.indent + bullet, outer.indent + " " * len(bullet)
            self.item = box
        elif tag == "blockquote" and len(box.indent) < _MAX_INDENT:
            box.indent += "> "

    def close(self) -> None:
        if self.parts:
            self.flush()
        box = self.box
        if box.tag == "table":
            fold_table(box, self.outline)
        box.end = len(self.outline.blocks)
        if box.end > box.start or box.tag in ("td", "th", "tr", "table"):
            self.outline.boxes.append(box)
        if box is self.item:
            self.item = None
        self.box = box.parent or box
        self.box.has_controls |= box.has_controls

    def flush(self) -> None:
        text = " ".join("".join(self.parts).split()).replace("~~ ~~", " ")
        self.parts.clear()
        linked, self.linked = self.linked, 0
        if self.box.tag in HEADINGS:
            if text := " ".join(text.replace(_BREAK, " ").split()).strip("¶\u200b "):
                self.add(HEADINGS[self.box.tag] + text, 0)
        elif _BREAK not in text:
            self.add(text, linked)
        else:
            lines = "\n".join(line.strip() for line in text.split(_BREAK))
            for paragraph in lines.split("\n\n"):
                self.add(paragraph.strip(), linked * len(paragraph) // len(lines))

    def write_code(self, node: LexborNode) -> None:
        for line_break in node.css("br"):
            line_break.replace_with("\n")
        node.strip_tags(["button", "script", "style", "svg"])
        code = node.text()
        if "\n" not in code.strip():  # some highlighters give each line an element instead
            lines = node.css("code > div, pre > div, .line")
            code = "\n".join(line.text() for line in lines) if 1 < len(lines) < 500 else code
        if code := code.strip("\n").rstrip():
            inner, outer = node.css_first("code"), self.box.parent
            names = f"{inner and inner.attrs.get('class')} {self.box.names} {outer and outer.names}"
            language = _LANGUAGE.search(names)
            fence = "`" * (max(map(len, re.findall("``+", code)), default=2) + 1)
            self.add(f"{fence}{language[1] if language else ''}\n{code}\n{fence}", 0)

    def add(self, text: str, linked: int) -> None:
        if not text.isascii() and (shown := visible(text)) != text:
            self.outline.with_invisibles.append(text)
            text = shown if shown.strip() else ""
        if not text:
            return
        size, indent, starts_item = len(text), self.box.indent, self.item is not None
        if indent:
            text = text[: MAX_TEXT_LENGTH // len(indent) * 2]  # each line is about to grow
            first = self.item.marker + indent[len(self.item.marker) :] if self.item else indent
            text, self.item = first + text.replace("\n", "\n" + indent), None
        self.written += len(text)
        self.outline.is_cut |= self.written > 1.2 * MAX_TEXT_LENGTH
        self.outline.blocks.append(Block(text, size, min(linked, size), self.box, starts_item))


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 9 else 1


def _is_a_menu(node: LexborNode, box: Box) -> bool:
    """A third of a page's elements can be in these, so they are passed over like `nav`."""
    is_named = (
        "menu" in box.names or "nav" in box.names or (box.parent and "menu" in box.parent.names)
    )
    return bool(is_named and node.css_first("li > a") and not node.css_first("p"))
