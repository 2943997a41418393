"""What the embedded judge sees in a result. A feature is `kind:value`, and can be put in words.

Stored models hold the hashes of these strings. Add features freely, but changing what an existing
one means, or a scale, needs a new model format that still reads the old.
"""

import math
import re

from sift.judges.embedded import words as vocabulary
from sift.judges.embedded.borrowed_names import without_imitations
from sift.judges.embedded.patterns import page_patterns
from sift.models.results import SearchResult
from sift.publishers.kinds import FAMILIES, publisher_kind
from sift.publishers.places import path_words
from sift.publishers.records import record_of
from sift.urls.address import Address

# Each group's scale, and whether it is divided among the group's features. The snippet's is not,
# so that adding words to a snippet cannot weaken those already there.
GROUPS = {
    "host": (1.0, False),
    "pattern": (0.45, False),
    "path": (1.3, True),
    "name": (0.8, True),
    "title": (1.1, True),
    "snippet": (0.2, False),
    "snippet_signs": (0.3, False),
}

Features = tuple[list[str], ...]

_STEM = 7
_PATH_SHAPES = {
    "date": re.compile(r"/(19|20)\d\d[/-]?[01]\d"),
    "long number": re.compile(r"\d{5}"),
    "DOI": re.compile(r"/10\.\d{4}"),
    "language code": re.compile(r"^/[a-z]{2}([-_][a-z]{2})?(/|$)"),
    "user folder": re.compile(r"/[~@]"),
    "final slash": re.compile(r"./$"),
    "capitals": re.compile(r"[A-Z]"),
    "underscore": re.compile(r"_"),
}
_SNIPPET_SHAPES = {
    "opening date": re.compile(r"^((\w{3,9}\.? \d\d?,|\d\d? \w{3,9}\.?) \d{4}|\d+ \w+ ago)"),
    "list": re.compile(r"([·;]) [^·;]*\1 "),
    "price": re.compile(r"[$€£¥₹] ?\d"),
    "exclamation": re.compile(r"[!✓✔★]"),
}


def extract(result: SearchResult, kind: str | None = None) -> Features:
    """The result's features. Training passes `kind` to present a known site as unfamiliar."""
    assert result.address
    address = without_imitations(result.address)
    record = None if kind else record_of(address.host)
    kind = kind or publisher_kind(address.host)
    name = address.site.partition(".")[0]
    title = vocabulary.Text.of(result.title[:200])
    path = vocabulary.Text.of(path_words(address.segments)[:200])
    snippet = vocabulary.Text.of(result.description[:280])
    groups = (
        [*_host(address, kind), *([f"record:{record}"] if record else [])],
        page_patterns(address, kind, name, title, path),
        _path(address, path),
        _letters(f"^{name[:20]}$"),
        [f"title:{word if len(word) <= _STEM else word[:_STEM] + '…'}" for word in title.words],
        # Short words are mostly grammar.
        [f"snippet:{word}" for word in snippet.words if len(word) > 5 or not word.isascii()],
        [f"snippet_has:{sign}" for sign in _snippet_signs(snippet, name)],
    )
    return tuple(list(dict.fromkeys(group)) for group in groups)


def group_scales(features: Features) -> list[float]:
    """The value that each feature of each group takes."""
    return [
        scale / math.sqrt(len(group) or 1) if divided else scale
        for group, (scale, divided) in zip(features, GROUPS.values(), strict=True)
    ]


def _host(address: Address, kind: str) -> list[str]:
    suffix = address.site.partition(".")[2]
    features = [f"site:{address.site}", f"kind:{kind}", f"suffix:{suffix}"]
    if labels := address.subdomains:
        features += [f"host:{address.host}", *(f"subdomain:{label}" for label in labels)]
    if kind in FAMILIES:
        features.append(f"family:{FAMILIES[kind]}")
    return features


def _path(address: Address, path: vocabulary.Text) -> list[str]:
    folders = [vocabulary.NUMBER.sub("#", name) for name in address.segments[:4] if len(name) < 25]
    _, dot, extension = address.path[-6:].rpartition(".")
    return [
        f"depth:{min(len(address.segments), 5)}",
        *(f"folder:{folder}" for folder in folders),
        *(f"section:{address.site}/{folder}" for folder in folders[:1]),
        *(f"path:{word}" for word in path.words),
        *(f"path_has:{name}" for name, shape in _PATH_SHAPES.items() if shape.search(address.path)),
        *([f"file:{extension.lower()}"] if dot else []),
    ]


def _letters(name: str) -> list[str]:
    return [f"letters:{name[i : i + n]}" for n in (3, 5) for i in range(len(name) + 1 - n)]


def _snippet_signs(snippet: vocabulary.Text, name: str) -> list[str]:
    return [
        *(f"{theme} words" for theme in snippet.themes()),
        *(shape for shape, pattern in _SNIPPET_SHAPES.items() if pattern.search(snippet.text)),
        *(["own name"] if name in snippet.text.replace(" ", "") else []),
    ]
