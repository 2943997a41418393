"""What the markup around a few characters says about how they are shown."""

import re

from selectolax.lexbor import LexborNode

from sift.text.raised import lowered, raised

_RAISING = re.compile(
    r"vertical-align: ?super|\bsup(er(script)?)?\b|footnote|noteref|#_?(fn|ftn|cite|note)"
)
_MARK = re.compile(r"[−-]?\d{1,3}")
_NOTE = re.compile(r"note|ref|cit|\bfn", re.I)


def off_the_line(node: LexborNode, before: str, text: str) -> str:
    if node.tag == "sub":
        would_fuse = node.next and node.next.text()[:1].isdigit()
        return (
            text if before.endswith(("/", "⁄")) else lowered(before, text) + " " * bool(would_fuse)
        )
    slash = node.next
    if slash and slash.text().strip() in ("/", "⁄") and slash.next and slash.next.tag == "sub":
        return f" {text}"  # the top of a fraction
    if (
        re.search(r"[$£€]\d+$", before)
        and re.fullmatch(r"\d[059]", text)
        and not node.css_first("a")
    ):
        return f".{text}"  # a price's cents
    in_link = node.tag == "a" or (node.parent and node.parent.tag == "a")
    is_note = in_link or node.css_first("a") or _NOTE.search(f"{node.attrs.get('class')} {node.id}")
    return raised(before, text, bool(is_note))


def is_set_apart(node: LexborNode, names: str) -> bool:
    """Two labels side by side are spaced by a style sheet, or 2026 and 1h would make 20261h."""
    before = node.prev
    if node.tag in ("sup", "sub") or before is None or not before.is_element_node:
        return False
    start = node.text()[:1]
    return (
        (start.isdigit() or start.isupper())
        and before.attrs.get("class") not in (None, names)
        and len(before.text()) > 1
    )


def is_a_mark(node: LexborNode, tag: str) -> bool:
    """Whether a style raises it, or it is a link to a footnote."""
    if tag not in ("a", "span"):
        return False
    given = " ".join(filter(None, node.attributes.values()))
    return bool(_RAISING.search(given[:300])) and bool(_MARK.fullmatch(node.text().strip()))
