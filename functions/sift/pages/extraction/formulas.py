"""Formulas as text. A page often holds each twice, once to be seen and once for screen readers."""

from itertools import pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sift.text.raised import grouped

_WRAPPERS = ".katex, .mwe-math-element, mjx-container, .MathJax, .MathJax_CHTML, .MathJax_SVG"
_PICTURES = "img.latex, img.tex, img.math, img[class*=math-fallback], img.equation"
_ANY_FORMULA = "math, script[type^=math], img[class*=tex], img[class*=math], img[class*=equat]"
_SHAPES = {
    "mfrac": "{}/{}",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munder": "{}_{}",
    "mover": "{}^{}",
    "munderover": "{}_{}^{}",
    "mroot": "{}^(1/{})",
}
_BETWEEN = {"mtable": "; ", "mtr": ", ", "mfenced": ", ", "mmultiscripts": " "}
_MAX_DEPTH = 40
_MAX_FORMULAS = 20_000


def write_formulas(tree: LexborHTMLParser) -> None:
    """Puts one copy of each formula, between dollar signs, in place of all its markup."""
    if not tree.css_first(_ANY_FORMULA):
        return
    for script in tree.css("script[type^='math/tex']")[:_MAX_FORMULAS]:
        while (
            (copy := script.prev)
            and copy.is_element_node
            and "MathJax" in (copy.attrs.get("class") or "")
        ):
            copy.decompose(recursive=False)
        _replace(script, script.text())
    for wrapper in tree.css(_WRAPPERS)[:_MAX_FORMULAS]:
        if math := wrapper.css_first("math"):
            _replace(wrapper, _source(math))
    for math in tree.css("math")[:_MAX_FORMULAS]:
        _replace(math, _source(math))
    for picture in tree.css(_PICTURES)[:_MAX_FORMULAS]:
        _replace(picture, picture.attrs.get("alt") or "")


def _replace(node: LexborNode, formula: str) -> None:
    formula = " ".join(formula.split())
    if formula.startswith(r"{\displaystyle ") and formula.endswith("}"):
        formula = formula.removeprefix(r"{\displaystyle ")[:-1]
    if formula and node.parent is not None:
        node.insert_before(f"${formula.strip('$')}$")
        node.decompose(recursive=False)


def _source(math: LexborNode) -> str:
    tex = math.css_first("annotation[encoding*=tex i]")
    return math.attrs.get("alttext") or (tex.text() if tex else _linear(math, 0))


def _linear(node: LexborNode, depth: int) -> str:
    tag, children = node.tag or "", [child for child in node.iter() if child.is_element_node]
    if tag.startswith("annotation") or tag == "mphantom":
        return ""
    if not children or depth > _MAX_DEPTH:
        return node.text(separator=" ").strip() if tag != "mspace" else " "
    parts = [_linear(child, depth + 1) for child in children]
    if (shape := _SHAPES.get(tag)) and shape.count("{}") == len(parts):
        return shape.format(*map(grouped, parts))
    whole = parts[0]
    for (last, child), part in zip(pairwise(children), parts[1:], strict=True):
        # A space keeps 1¾ from reading as 13/4, and x² times 3 as x^23.
        would_fuse = part[:1].isalnum() and (
            last.tag in _SHAPES or (whole[-1:] + part[0]).isdigit()
        )
        whole += _BETWEEN.get(tag, " " * (would_fuse or child.tag == "mtext")) + part
    return {"msqrt": f"√{grouped(whole)}", "mfenced": f"({whole})"}.get(tag, whole)
