"""What a page's own CSS hides."""

import functools
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

_HIDES = re.compile(
    r"""[;{](?:
        display:none | (?:content-)?visibility:(?:hidden|collapse)
      | opacity:(?:0|0?\.0[0-4]?0*)%?
      | font(?:-size)?:(?:0|0?\.0\d?)(?:[a-z]{1,3}|%)? | font-size:(?:1|0?\.\d)p[xt]
      | (?:margin-)?(?:left|top|right):-(?:\d{4,9}|999|\d{3}(?=r?em|vw))(?:\.\d+)?[a-z]{1,3}
      | text-indent:-\d{3,9}[a-z]{1,3} | color:transparent
      | clip:rect\((?:[01](?:px)?,?){4}\) | clip-path:inset\((?:50|100)%\) | transform:scale\(0\)
    )(?=[;!]|$)""",
    re.X,
)
_COLLAPSED = re.compile(r"[;{](?:max-)?(?:height|width):[01](?:px)?(?=[;!]|$)")
_SHOWS = re.compile(r"y: ?(?:block|flex|grid|inline|table|visible|1\b)")
# A quick first look, since a page can have thousands of rules.
_MAY_HIDE = re.compile(
    r":(?:(?<=[y\s]:)\s*+(?:none|hidden|collapse|0|\.0)|(?<=size:)\s*+(?:0|1p|\.)|(?<=font:)\s*+0"
    r"|(?<=[^-]color:)\s*+transparent|\s*+(?:-\d{3}|rect|inset|scale\(0\)|hidden))",
    re.I,
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_SIMPLE = re.compile(r"([a-z][a-z0-9]*+)?((?:[.#](?:[\w-]|\\.)++)++)")
_NAME = re.compile(r"[.#](?:[\w-]|\\.)++")
_PROPERTY = re.compile(r"(?:^|;)\s*+([a-z-]++)\s*+:")
_MAX_NAMES = 50


def hides(style: str) -> bool:
    style = ";" + "".join(_COMMENT.sub("", style).lower().split())
    if "overflow:hidden" in style and _COLLAPSED.search(style) and "padding" not in style:
        return True
    return any(not _is_effect(found[0], style) for found in _HIDES.finditer(style[:2000]))


def is_only(style: str, name: str) -> bool:
    """Whether nothing hides but the properties so named."""
    return not any(hides(rule.replace(name, "_")) for rule in style.lower().split("}"))


def _is_effect(declaration: str, style: str) -> bool:
    """Text that fades in, or that is painted by its background, is there to be read."""
    if "opacity" in declaration:
        return any(word in style for word in ("transition", "animation", "transform"))
    return "transparent" in declaration and "background-clip" in style


class Rule(NamedTuple):
    place: int
    style: str
    tag: str
    names: set[str]  # as `.class` and `#id`


class Sheet:
    """The simple rules that hide, less those that a later rule undoes at some width or state."""

    def __init__(self, css: str) -> None:
        self.hiding: dict[str, list[Rule]] = {}  # by one of the names that each needs
        self._may_show: list[tuple[int, str, str]] = []
        self._showing: dict[str, list[Rule]] = {}
        is_hiding = functools.cache(_is_hiding)  # for this sheet only: its rules repeat
        for place, (selectors, style, nested) in enumerate(_rules(css)):
            if not nested and is_hiding(style):
                for rule in _simple_rules(selectors.split(","), place, style[:2000]):
                    self.hiding.setdefault(max(rule.names), []).append(rule)
            elif _SHOWS.search(style):
                self._may_show.append((place, selectors, style[:2000]))

    def hiding_style(self, tag: str, names: set[str]) -> str:
        """The declarations that hide an element with these classes and id, if any do.

        A `}` separates those of different rules, so that one rule cannot excuse another.
        """
        hiding = _matching([r for name in names for r in self.hiding.get(name, ())], tag, names)
        if not hiding:
            return ""
        showing = [rule for name in islice(names, _MAX_NAMES) for rule in self._shows(name)]
        showing = _matching(showing, tag, names)
        return "}".join(sorted({rule.style for rule in hiding if _stands(rule, showing)}))

    def _shows(self, name: str) -> list[Rule]:
        """Rules that show an element so named, inside whatever parent. Few are ever needed."""
        if name not in self._showing:
            written = name.replace(":", "\\:")
            self._showing[name] = [
                rule
                for place, selectors, style in self._may_show
                if written in selectors
                for rule in _simple_rules(map(_last_part, selectors.split(",")), place, style)
            ]
        return self._showing[name]


def _stands(rule: Rule, showing: list[Rule]) -> bool:
    """`display: block` undoes `display: none`, but leaves text as tiny or far away as it was."""
    later = [other.style for other in showing if other.place > rule.place][-_MAX_NAMES:]
    if not later or "important" in rule.style:
        return True
    # Between them, these three are how a script or a wider screen shows what was put away.
    undone = {"display", "visibility", "opacity", *_PROPERTY.findall(";".join(later).lower())}
    left = (
        part
        for part in rule.style.lower().split(";")
        if part.partition(":")[0].strip() not in undone
    )
    return hides(";".join(left))


def _is_hiding(style: str) -> bool:
    return bool(_MAY_HIDE.search(";" + style)) and hides(style)


def _last_part(selector: str) -> str:
    return selector.replace(">", " ").strip().rpartition(" ")[2]


def _simple_rules(selectors: Iterable[str], place: int, style: str) -> Iterator[Rule]:
    for selector in selectors:
        if simple := _SIMPLE.fullmatch(selector.strip()):
            names = {name.replace("\\", "") for name in _NAME.findall(simple[2])}
            yield Rule(place, style, simple[1] or "", names)


def _matching(rules: list[Rule], tag: str, names: set[str]) -> list[Rule]:
    return [rule for rule in rules if rule.tag in ("", tag) and rule.names <= names]


def _rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """Selectors, declarations, and whether the rule is inside another, such as `@media`."""
    depth = 0
    for piece in _COMMENT.sub("", css).split("}"):
        head, _, style = piece.rpartition("{")
        if not head:
            depth = max(0, depth - 1)
            continue
        if "{" in head or ";" in head:
            depth += head.count("{")
            head = head.rpartition("{")[2].rpartition(";")[2]
        yield head, style, depth > 0
