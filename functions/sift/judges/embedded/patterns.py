"""Features that cross what a page is doing with who publishes it.

A buying list means one thing on a testing lab, another on a vendor and a third on a newsroom.
"""

import re

from sift.judges.embedded.borrowed_names import is_set_aside
from sift.judges.embedded.words import Text, words_in_site_name
from sift.publishers import wording
from sift.publishers.kinds import FAMILIES, UNFAMILIAR
from sift.publishers.places import path_words, places_in
from sift.urls.address import Address

_NOT_NAME = re.compile(r"[^a-z0-9]")
_TITLE_PARTS = re.compile(r" [-–—·:»] |[|｜]")
_TITLE_SHAPES = {
    "numbered list": re.compile(r"^(the |top |die |l[eoa]s )*\d{1,3}\+? |top \d|\d best|\d選"),
    "opening 'best'": re.compile(r"^(the |top |\d+\+? ){0,3}(very )?(best|top)\b"),
    "year": re.compile(r"20[12]\d(?!\d)"),
    "question": re.compile(r"[?？]"),
    "brackets": re.compile(r"[(\[【]"),
    "price or percentage": re.compile(r"[$€£¥₹%円]"),
    "trademark": re.compile(r"[®™]"),
    "quotation": re.compile(r"(?<!\S)['‘“\"]\w"),
}
_SCRIPTS = {"Korean": "가이의는에한", "Japanese": "のをはにとー", "Chinese": "的中与和是"}
# What a site's name suggests, in groups, because each word alone is too rare to learn from.
_TRADES = {
    "town": "cityof townof county stadt gemeinde landkreis mairie ville- comune ayunt statisti",
    "press": "news times herald tribune gazette daily zeitung diario ilbo shimbun noticias presse",
    "journal": "journal lawreview revista revue scholar research academ",
    "firm": "law$ llp lawyer attorney legal advis wealth financial capital partners consult cpa",
    "clinic": "clinic klinik dental hospital derma ortho surgery medical therapy",
    "shop": "shop store mall mart outlet supply boutique direct$",
    "cause": "alliance coalition action council association league union campaign rights verband",
    "diary": "blog ^my life mom girl wander diary journey adventur kitchen",
    "tool": "calc convert rechner generat tool",
}
_BY_SUFFIX = {"org": ".org site"} | dict.fromkeys(
    ["ai", "io", "app", "dev", "co", "so", "tech", "cloud"], "start-up suffix"
)


def page_patterns(address: Address, kind: str, name: str, title: Text, path: Text) -> list[str]:
    sections = sorted(places_in(address))
    themes = sorted({*title.themes(), *path.themes()})
    shapes = [shape for shape, pattern in _TITLE_SHAPES.items() if pattern.search(title.text)]
    layout, headline = _layout(address), f"{title.text} {path.text}"
    signs = {
        "buying list": wording.is_buying_list(headline),
        "shopping list": wording.is_shopping_list(title.text),
        "spam goods": wording.sells_parasite_goods(headline),
        "paid label": wording.has_paid_label(headline),
        "section set apart": is_set_aside(address),
        "personal folder": "/~" in address.path,
        "PDF": address.path.lower().endswith(".pdf"),
        "topic in site name": any(len(w) > 3 and w != name and w in name for w in path.words),
    }
    traits = [
        layout,
        _where_name_is(name, title.text),
        *(f"{place} section" for place in sections),
        *(f"{theme} words" for theme in themes),
        *(sign for sign, seen in signs.items() if seen),
    ]
    if signs["buying list"]:
        traits += [f"buying list + {other}" for other in [layout, *shapes, *sections, *themes]]
    publisher, trades = FAMILIES.get(kind, kind), []
    if kind == UNFAMILIAR:
        publisher = _BY_SUFFIX.get(address.site.rpartition(".")[2], kind)
        trades = _trades(f"^{name}$")
    return [
        *(f"page:{trait}" for trait in traits),
        *(f"page:{trait} on {publisher}" for trait in traits),
        *(f"page:{trade} name{where}" for trade in trades for where in ("", f" + {layout}")),
        *(f"page:{script} script on {publisher}" for script in _scripts(title.text)),
        *(f"title_has:{shape}" for shape in shapes),
        *(f"name_has:{word}" for word in words_in_site_name(name)),
    ]


def _trades(name: str) -> list[str]:
    return [trade for trade, words in _TRADES.items() if any(w in name for w in words.split())]


def _scripts(title: str) -> list[str]:
    return [script for script, common in _SCRIPTS.items() if any(c in title for c in common)]


def _layout(address: Address) -> str:
    if not address.segments:
        return "home page"
    if len(path_words(address.segments[-1:]).split()) <= 3:
        return "short path"
    return "top-level article" if len(address.segments) == 1 else "article"


def _where_name_is(name: str, title: str) -> str:
    name = _NOT_NAME.sub("", name)
    first, *rest = (_NOT_NAME.sub("", part) for part in _TITLE_PARTS.split(title))
    if name in first:
        return "own name leads title"
    if any(name in part or (len(part) > 3 and part in name) for part in rest):
        return "own name ends title"
    return "unsigned title"
