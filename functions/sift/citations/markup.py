"""The links in HTML and in Markdown. A web link's text is never read, only where it leads."""

import functools
import re
from collections.abc import Callable, Iterator
from html import escape
from html.parser import HTMLParser
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from sift.citations.prose import (
    MAY_CITE,
    Mention,
    as_link,
    in_prose,
    is_punctuated,
    with_spaces_encoded,
)

# Python would read the `&reg` of `?a=1&region=eu` as an entity.
_BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,32};)")
_ATTRIBUTE = r"""[a-z_:][\w.:-]*+(?:\s*+=\s*+(?:"[^"<>]*+"|'[^'<>]*+'|[^\s<>]++))?"""
_NOT_A_TAG = re.compile(rf"<(?!/?[a-z][a-z0-9-]*+(?:\s*+{_ATTRIBUTE})*+\s*+/?>|!--)", re.I)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_WORD_BREAK = re.compile(r"<wbr ?/?>|&shy;", re.I)
_ENDS = {"<script": "</script", "<style": "</style", "<!--": "-->"}
_CITING = ("href", "cite", "url", "source")  # agents invent tags such as <cite url="...">
_NOT_CITING = ("link", "base", "image", "use")
_NOT_PROSE = ("script", "style", "pre", "code")
_PROSE_FENCES = ("markdown", "md", "text", "txt", "bibtex", "bib")

_InlineRule = Callable[[StateInline, bool], bool]


class _Html(HTMLParser):
    """The standard library's parser, because it alone knows which line it is on."""

    def __init__(self, first_line: int, skipped: tuple[str, ...]) -> None:
        super().__init__()
        self.found: list[Mention] = []
        self._above, self._skipped = first_line - 1, skipped
        self._inside: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        name, value = next((attr for attr in attrs if attr[0] in _CITING), ("", ""))
        if url := tag not in _NOT_CITING and as_link(value or ""):
            before = (self.get_starttag_text() or "").lower().partition(name)[0]
            self.found.append(Mention(url, self._line() + before.count("\n")))
        if not self._inside and (tag in self._skipped or (tag == "a" and url)):
            self._inside = tag

    def handle_endtag(self, tag: str) -> None:
        if tag == self._inside or (self._inside == "a" and tag in ("p", "li", "td", "div")):
            self._inside = None

    def handle_data(self, data: str) -> None:
        if not self._inside:
            self.found += in_prose(data, self._line())

    def _line(self) -> int:
        return self._above + self.getpos()[0]


def in_html(html: str, line: int = 1, skipped: tuple[str, ...] = _NOT_PROSE) -> list[Mention]:
    parser = _Html(line, skipped)
    html = _WORD_BREAK.sub("", html)
    # To a browser `<![CDATA[` ends at the next `>`. Python would skip all up to a `]]>`.
    parser.feed(_BARE_AMPERSAND.sub("&amp;", html).replace("<![", "<! ["))
    parser.close()
    return parser.found


class _Markdown(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url  # as it was written, so that the author can search for it


def in_markdown(text: str, line: int = 1, fences: bool = True) -> Iterator[Mention]:
    """A reference counts where it is defined, since that is where its address is written."""
    env: dict[str, Any] = {"link_open": set(), "image": set()}
    text = with_spaces_encoded(text)
    lines, definitions = text.split("\n"), []
    for block in block_parser(fences).parse(text, env):
        first, last = block.map or (0, 0)
        if block.type in ("inline", "html_block"):
            yield from _in_paragraph(block.content, line + first, env)
        elif block.type == "fence" and not is_closed(block, lines):
            yield from in_markdown(block.content, line + first + 1, fences=False)
        elif block.type == "fence" and block.info.strip().lower() in _PROSE_FENCES:
            yield from _in_paragraph(block.content, line + first + 1, env)
        elif block.type == "definition":
            url = as_link(block.meta["url"])
            if url and not block.meta["label"].startswith("^") and not is_punctuated(url):
                below = lines[first].rstrip().endswith("]:")
                definitions.append((block.meta["id"], Mention(url, line + first + below)))
            else:  # a footnote or an entry in a list of sources, which is prose
                yield from _in_paragraph("\n".join(lines[first:last]), line + first, env)
    images = env["image"] - env["link_open"]
    yield from (found for label, found in definitions if label not in images)


def is_closed(fence: Token, lines: list[str]) -> bool:
    first, last = fence.map or (0, 0)
    if re.search(rf"^{fence.markup}\w", fence.content, re.M):  # it ran on into the next block
        return False
    return last - first > 1 and lines[last - 1].lstrip("> \t").startswith(fence.markup)


def _in_paragraph(text: str, line: int, env: dict[str, Any]) -> list[Mention]:
    """The paragraph's links. Markdown ones are rewritten as HTML, so one parser finds both."""
    if not (MAY_CITE.search(text) or ("[" in text and "references" in env)):
        return []
    parts, position = [], 0
    for start, end, token in inline_spans(text, env):
        if label := token.meta.get("label"):
            env[token.type].add(label)
        parts += [_ESCAPE.sub(r"\1", text[position:start]), _as_html(text[start:end], token)]
        position = end
    html = _NOT_A_TAG.sub("&lt;", "".join([*parts, _ESCAPE.sub(r"\1", text[position:])]))
    for opening, closing in _ENDS.items():
        if closing not in html.lower():  # an unclosed `<script` is a mention in prose, not a tag
            html = re.sub(opening, " ", html, flags=re.I)
    return in_html(html, line, skipped=("script", "style"))


def inline_spans(text: str, env: dict[str, Any]) -> list[tuple[int, int, Token]]:
    """Where each link, image and code span is. `env` holds the document's link definitions."""
    spans: list[tuple[int, int, Token]] = []
    _inlines().inline.parse(text, _inlines(), env | {"text": text, "spans": spans}, [])
    return spans


def _as_html(written: str, token: Token) -> str:
    """A Markdown link, image or code span as HTML. Line breaks stay, so line numbers hold."""
    if token.type != "link_open" or token.meta.get("label"):
        return " " + "\n" * written.count("\n")
    label, _, rest = written.rpartition("](")
    if not (url := as_link(str(token.attrs["href"]))):
        words = label.partition("![")[0]  # they may be the address, unless they are an image
        return f" {escape(words)} " + "\n" * written.count("\n", len(words))
    return "\n" * label.count("\n") + f'<a href="{escape(url)}"></a>' + "\n" * rest.count("\n")


@functools.cache
def block_parser(fences: bool) -> MarkdownIt:
    # An indented line is more often a source than code. A table is read as a paragraph, because
    # its own rule drops the cells that a `|` in a title pushes past the last column.
    options = {"inline_definitions": True, "maxNesting": 100}
    return _Markdown("commonmark", options).disable(["inline", "code", *["fence"] * (not fences)])


@functools.cache
def _inlines() -> MarkdownIt:
    """Only the rules that are needed: those for HTML and entities take quadratic time."""
    parser = _Markdown("zero", {"store_labels": True, "maxNesting": 5})
    rules: dict[str, _InlineRule] = {
        "backticks": rules_inline.backtick,
        "link": rules_inline.link,
        "image": rules_inline.image,
        "autolink": rules_inline.autolink,
    }
    for name, rule in rules.items():
        parser.inline.ruler.at(name, _noting_where(rule))
    return parser.enable(["escape", *rules])


def _noting_where(rule: _InlineRule) -> _InlineRule:
    """The rule, made to record where it matched: markdown-it keeps no inline positions."""

    def noted(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        token = next((token for token in state.tokens[count:] if token.type != "text"), None)
        if token and not state.linkLevel and state.src is state.env["text"]:
            state.env["spans"].append((start, state.pos, token))
        return True

    return noted
