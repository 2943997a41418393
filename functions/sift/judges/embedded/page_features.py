"""What the embedded judge sees in a page that was read, as a value for each named feature.

What a page says in its own favour is left out, so that adding it changes nothing: citation tags,
article types in JSON-LD, bylines and a section on how it tests.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable

from sift.judges.embedded.features import Features
from sift.models.evidence import Evidence
from sift.models.results import SearchResult
from sift.publishers import wording
from sift.publishers.kinds import FAMILIES, publisher_kind

_SCALES = {
    "seen": 0.3,
    "address": 0.1,
    "title": 0.7,
    "folder": 1.5,
    "label": 2.0,
    "tool": 1.0,
    "ending": 1.0,
    "word": 3.0,
    "voice": 0.6,
}

_OPENING, _CLOSING = 4000, 1500
_WORD = re.compile(r"[^\W\d_]{2,}")
_HEADING = re.compile(r"^(?=#{1,6} )", re.M)
_BYLINE = re.compile(r"^\W*(\w+ (and \w+ )?|fact.checked )?by\b.{0,200}\n*", re.M | re.I)
_SHOPPING = re.compile(
    r"[$€£¥₹円]|\b(?:price|pricing|deal|discount|sale\b|buy|shop|amazon|best\b|pros\b|cons\b|budget"
    r"|cheap|preis|rabatt|angebot|kaufen|euro\b|prix|precio|prezz|offert)"
)
# The only JSON-LD types that count: each says that the page sells, ranks or is written by users.
_TELLING_TYPES = set(
    "@product @offer @aggregateoffer @softwareapplication @service @localbusiness @course"
    " @discussionforumposting @qapage @recipe @itemlist @faqpage".split()
)
_VOICES = {
    "I": "i my me ich mein meine mir je mon".split(),
    "we": "we our us wir unser unsere nous notre".split(),
    "you": "you your".split(),
    "reported": "said says told according sagte sagt".split(),
}


def page_features(result: SearchResult, snippet: Features) -> dict[str, float]:
    assert result.content and result.address
    evidence, text = result.content.evidence, _without_claims(result.content.text)
    words = Counter(_WORD.findall(f"{text[:_OPENING]} {text[_OPENING:][-_CLOSING:]}".lower()))
    markup, kind = evidence.markup, publisher_kind(result.address.host)
    assert markup
    host, patterns, path, _, title, *_ = snippet
    seen = [*_seen(evidence), *(_shopping(text) if evidence.earns_commission else [])]
    contexts = [FAMILIES.get(kind, kind), "ranking" if evidence.ranks_products else "no ranking"]
    crossed = [f"{sign} + {context}" for sign in seen for context in contexts]
    return {
        **{f"seen:{sign}": _SCALES["seen"] for sign in [*seen, *crossed]},
        **{
            f: _SCALES["address"]
            for f in [*host, *patterns]
            if not f.startswith(("site:", "host:"))
        },
        **_group("title", [*title, *(f for f in path if not f.startswith("section:"))]),
        **_group("folder", markup.folders[:150]),
        **_group("label", _WORD.findall(" ".join(markup.labels[:250]))),
        **_group("tool", (t for t in markup.tools if t[0] != "@" or t in _TELLING_TYPES)),
        **_group("ending", _WORD.findall(markup.ending)),
        **_group("word", (word[:7] for word in words)),
        **{
            f"voice:{voice}": _SCALES["voice"]
            * math.log1p(300 * sum(words[word] for word in own) / (words.total() + 50))
            for voice, own in _VOICES.items()
        },
    }


def _without_claims(text: str) -> str:
    """The text without bylines or "How we test" sections, which any site can add to look sound."""
    kept, skipping_below = [], 0
    for section in _HEADING.split(text[:100_000]):
        level = len(section) - len(section.lstrip("#"))
        if skipping_below and level > skipping_below:
            continue
        is_claim = level and wording.tells_of_testing(section[:200].partition("\n")[0])
        skipping_below = level if is_claim else 0
        kept += [] if is_claim else [section]
    return _BYLINE.sub("", "".join(kept))


def _seen(evidence: Evidence) -> list[str]:
    counts = {
        "affiliate links": (evidence.affiliate_links, (1, 3, 8, 20)),
        "referral links": (evidence.referral_links, (1, 4)),
        "linked sites": (evidence.linked_sites, (3, 8, 16, 30)),
        "own name": (evidence.own_name_count, (3, 8, 20)),
        "selling pages": (len(evidence.selling_pages), (1, 2, 3)),
    }
    signs = {
        "page": True,
        "commission notice": evidence.commission_notice,
        "commission": evidence.earns_commission,
        "no commission": not evidence.earns_commission,
        "ranks itself": evidence.ranks_itself,
        "forum": evidence.forum_software,
        "shop": evidence.shop_software,
    }
    return [
        *(f"{n}+ {name}" for name, (count, steps) in counts.items() for n in steps if count >= n),
        *(sign for sign, seen in signs.items() if seen),
        *(f"{kind} page" for kind in sorted(evidence.site_pages)),
    ]


def _shopping(text: str) -> list[str]:
    """Features for how much of the text is about buying, as recipes carry affiliate links too."""
    opening = text[:12_000].lower()
    per_thousand = 1000 * len(_SHOPPING.findall(opening)) / (len(opening) + 500)
    return [f"commission + shopping words {n}" for n in (1, 2, 3, 5, 8) if per_thousand >= n]


def _group(name: str, members: Iterable[str]) -> dict[str, float]:
    """The group's features, which share its scale so that a long page weighs no more."""
    features = [f"{name}:{member}" for member in dict.fromkeys(members)]
    return dict.fromkeys(features, _SCALES[name] / math.sqrt(len(features) + 5))
