"""What a page's own CSS hides."""

import re
from collections.abc import Iterator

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
_SHOWS = re.compile(r"display:(?!none)|visibility:visible|opacity:1")
_MAY_MATTER = re.compile(r"display|visib|opacity|font|-\d\d\d|clip|transp|scale|overflow")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_SIMPLE = re.compile(r"([a-z][a-z0-9]*+)?((?:[.#](?:[\w-]|\\.)++)++)")
_NAME = re.compile(r"[.#](?:[\w-]|\\.)++")
_MAX_RULES_A_NAME = 20


def hides(style: str) -> bool:
    style = ";" + "".join(_COMMENT.sub("", style).lower().split())
    if "overflow:hidden" in style and _COLLAPSED.search(style) and "padding" not in style:
        return True
    return any(not _is_effect(found[0], style) for found in _HIDES.finditer(style[:2000]))


def is_only_font_size(style: str) -> bool:
    """Whether a child can undo the hiding, as layouts that close the gaps between columns do."""
    return not hides(style.lower().replace("font", "_"))


def _is_effect(declaration: str, style: str) -> bool:
    """Text that fades in, or that is painted by its background, is there to be read."""
    if "opacity" in declaration:
        return any(word in style for word in ("transition", "animation", "transform"))
    return "transparent" in declaration and "background-clip" in style


class Sheet:
    """The simple rules that hide, less those that a later rule undoes at some width or state."""

    def __init__(self, css: str) -> None:
        # For each class or id: the tag and the names that a rule needs, and its place.
        self.hiding: dict[str, list[tuple[str, set[str], int, str]]] = {}
        self._showing: dict[str, list[tuple[str, set[str], int, str]]] = {}
        for place, (selectors, style, nested) in enumerate(_rules(css)):
            if not nested and hides(style):
                self._add(self.hiding, selectors.split(","), place, style)
            elif self.hiding and _SHOWS.search(style.replace(" ", "")):
                last = [s.rpartition(" ")[2] for s in map(str.strip, selectors.split(","))]
                self._add(self._showing, last, place, style)

    def hiding_style(self, tag: str, names: set[str]) -> str:
        """The declarations that hide an element with these classes and id, if any do."""
        hidden = self._last(self.hiding, tag, names)
        if "important" in hidden[1] or hidden > self._last(self._showing, tag, names):
            return hidden[1]
        return ""

    @staticmethod
    def _add(
        rules: dict[str, list[tuple[str, set[str], int, str]]],
        selectors: list[str],
        place: int,
        style: str,
    ) -> None:
        for selector in selectors:
            if simple := _SIMPLE.fullmatch(selector.strip()):
                names = [name.replace("\\", "") for name in _NAME.findall(simple[2])]
                known = rules.setdefault(names[-1], [])
                if len(known) < _MAX_RULES_A_NAME:
                    known.append((simple[1] or "", set(names), place, style[:2000]))

    @staticmethod
    def _last(
        rules: dict[str, list[tuple[str, set[str], int, str]]], tag: str, names: set[str]
    ) -> tuple[int, str]:
        matching = (
            (place, style)
            for name in names
            for wanted, needed, place, style in rules.get(name, ())
            if wanted in ("", tag) and needed <= names
        )
        return max(matching, default=(-1, ""))


def _rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """Selectors, declarations, and whether the rule is inside another, such as `@media`."""
    depth = 0
    for piece in _COMMENT.sub("", css).split("}"):
        depth += piece.count("{")
        head, _, style = piece.rpartition("{")
        if head and _MAY_MATTER.search(style.lower()):
            yield head.rpartition("{")[2].rpartition(";")[2], style, depth > 1
        depth = max(0, depth - 1)
