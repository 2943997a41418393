"""Whether the article itself is marked as paid for.

The same words label advertising slots, menus and teasers on ordinary articles. So a label counts
only beside the headline, and a sentence only if it speaks of "this" article.
"""

import itertools
import re
from collections.abc import Iterator
from typing import Literal

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sift.pages.declarations import Declarations
from sift.pages.evidence.text import says, short_text, with_texts
from sift.publishers.kinds import FAMILIES, UNFAMILIAR, publisher_kind
from sift.urls.address import Address

_NAMES = (
    r"(sponsored|paid|partner|promoted|branded|advertiser) (post|content|article|feature|story)"
    r"|advertorial|advertis(ing|ement) feature|paid (program|partnership)|brandpost"
    r"|sponsored|gesponserter (beitrag|artikel)|verlagsangebot|publireportage|publirreportaje"
    r"|(contenu|article) sponsorisé|(contenido|conteúdo|artículo) patrocinado"
    r"|contenuto sponsorizzato|記事広告|pr記事"
)
_NAME = re.compile(_NAMES)
_LABEL = re.compile(
    rf"\W*(({_NAMES})( ?[:|–—·-].{{0,60}}| (by|from|for) .{{2,60}})?"
    r"|(paid for (and (posted|presented) )?|(content )?sponsored )by:? \w.{1,60})\W*"
)
_IN_TITLE = re.compile(
    rf"[\[(【]({_NAMES}|anzeige|werbung)[\])】]|【pr】|^({_NAMES}|anzeige) ?[:|]"
)
_SENTENCE = re.compile(
    r"\W*((disclosure|disclaimer|note)\W+)?"
    r"((this|today.s) (blog )?(post|article|content|story|review|feature|recipe) (is|was|has been)"
    r" (\w+ly )?(sponsored|paid for) by|this is an? (sponsored|paid) (post|article|advert)"
    r"|dieser (beitrag|artikel) (ist|wurde) [^.]{0,40}gesponsert"
    r"|cet article est sponsorisé|este (artículo|artigo|post) (está|es|é) patrocinado)"
)
_SENTENCE_KEYWORDS = ("sponsor", "paid ", "gesponsert", "patrocinado")
_ELSEWHERE_TAGS = {"nav", "aside", "footer", "select", "script", "style", "blockquote", "button"}
_ELSEWHERE = re.compile(
    r"(?<![a-z])(ads?|advert|advertisement|adslot|dfp|gpt|banner|teaser|sidebar|widget|related"
    r"|recirc|menu|nav|navigation|promo|newsletter|comments?|taboola|outbrain)(?![a-z])"
)
_SECTION_TAGS = ("article:section", "parsely-section", "article:content_type", "content-type")
_NEIGHBOURS = {"prev": 3, "next": 8}  # how many texts on each side of the headline to look at
_MAX_STEPS = 300
_MAX_DEPTH = 12


def sponsorship(
    tree: LexborHTMLParser, text: str, declared: Declarations, address: Address, is_scholarly: bool
) -> Literal["paid", "funded"] | None:
    marks = [*_declared(tree, declared), *_labels(tree), *_sentences(tree, text)]
    if not marks:
        return None
    funding = all("sponsored by" in mark for mark in marks) and _may_be_study(address, is_scholarly)
    return "funded" if funding else "paid"


def _may_be_study(address: Address, is_scholarly: bool) -> bool:
    kind = publisher_kind(address.host)
    if kind == "scholarly_publisher" or FAMILIES.get(kind) == "an institution":
        return True
    return is_scholarly and kind in (UNFAMILIAR, "nonprofit")


def _declared(tree: LexborHTMLParser, declared: Declarations) -> list[str]:
    titles = (short_text(tree.css_first(tag)) for tag in ("title", "h1"))
    return [
        *(declared.types & {"advertisercontentarticle"}),
        *(name for name in declared.values(*_SECTION_TAGS) if _NAME.fullmatch(name.lower())),
        *(mark[0] for mark in map(_IN_TITLE.search, titles) if mark),
    ]


def _labels(tree: LexborHTMLParser) -> Iterator[str]:
    headline = tree.css_first("article h1, main h1") or tree.css_first("h1")
    if headline is None:
        return
    for side, count in _NEIGHBOURS.items():
        for node in itertools.islice(_texts_beside(headline, side), count):
            own = short_text(node)
            # The sponsor's name is usually in an element of its own.
            label = short_text(node.parent) if own.endswith((" by", " by:")) else own
            if _LABEL.fullmatch(label) and _belongs_with(headline, node):
                yield label
            if len(own) > 250:  # the article has begun
                break


def _sentences(tree: LexborHTMLParser, text: str) -> Iterator[str]:
    if not says(text, _SENTENCE_KEYWORDS, _SENTENCE):
        return
    headline = tree.css_first("article h1, main h1") or tree.css_first("h1") or tree.body
    paragraphs = with_texts(tree.css("p, em, small")[:400])
    found = ((node, _SENTENCE.match(" ".join(words.split()))) for node, words in paragraphs)
    for node, sentence in itertools.islice((pair for pair in found if pair[1]), 5):
        if headline and sentence and _belongs_with(headline, node):
            yield sentence[0]


def _texts_beside(start: LexborNode, side: str) -> Iterator[LexborNode]:
    """Text nodes, nearest first."""
    node: LexborNode | None = start
    for _ in range(_MAX_STEPS):
        while node is not None and getattr(node, side) is None:
            node = node.parent
        if node is None:
            return
        node = getattr(node, side)
        while (inner := node.first_child if side == "next" else node.last_child) is not None:
            node = inner
        if node.is_text_node and (node.text_content or "").strip():
            yield node


def _belongs_with(headline: LexborNode, node: LexborNode) -> bool:
    """Whether the way from the node to the headline leaves no slot, menu or other article."""
    shared = {ancestor.mem_id for ancestor in _ancestry(headline)}
    own = list(itertools.takewhile(lambda a: a.mem_id not in shared, _ancestry(node)))
    boxes = [box for box in own if box.is_element_node]
    return len(boxes) <= _MAX_DEPTH and not any(map(_is_elsewhere, boxes))


def _ancestry(node: LexborNode | None) -> Iterator[LexborNode]:
    for _ in range(_MAX_STEPS):
        if node is None:
            return
        yield node
        node = node.parent


def _is_elsewhere(box: LexborNode) -> bool:
    names = f"{box.attrs.get('class')} {box.attrs.get('id')}"[:300].lower()
    if box.tag in _ELSEWHERE_TAGS or _ELSEWHERE.search(names):
        return True
    # A small box with a linked heading or a frame is a teaser or a slot, whatever its name.
    is_small = len(short_text(box)) < 300
    return is_small and box.css_first("h2 a, h3 a, h4 a, a h2, a h3, a h4, iframe, ins") is not None
