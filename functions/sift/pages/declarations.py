"""What a page declares in its `meta` tags and JSON-LD."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

_MAX_TAGS = 1000
_MAX_JSON_LD = 200_000
# JSON-LD is often not valid JSON, so its types are found without parsing it.
_TYPES = re.compile(r'"@type"\s{0,9}:\s{0,9}(\[[^\]]{0,200}|"[^"]{0,80}")')
_TYPE_NAME = re.compile(r'(\w+)"')


class Declarations:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self.tags: dict[str, list[str]] = {}
        for node in tree.css("meta[content]")[:_MAX_TAGS]:
            given = node.attributes
            name = given.get("name") or given.get("property") or given.get("itemprop") or ""
            self.tags.setdefault(name.strip().lower(), []).append((given["content"] or "").strip())
        link = tree.css_first("link[rel=canonical]")
        self.canonical = (link and link.attributes.get("href")) or "".join(
            self.values("og:url")[:1]
        )
        scripts = [node.text() for node in tree.css('script[type="application/ld+json"]')[:50]]
        declared = " ".join(_TYPES.findall(" ".join(scripts)[:_MAX_JSON_LD]))
        self.types = frozenset(_TYPE_NAME.findall(declared.lower()))
        self.things = [thing for script in scripts[:20] for thing in _things(script)]

    def values(self, *names: str) -> list[str]:
        return [value[:2000] for name in names for value in self.tags.get(name, ()) if value]

    def first(self, shape: str, *names: str) -> str | None:
        """The first part of these tags' values that has the shape."""
        found = (re.search(shape, unquote(value)) for value in self.values(*names))
        return next((match[0] for match in found if match), None)


def _things(script: str) -> Iterator[dict[str, Any]]:
    with contextlib.suppress(ValueError, RecursionError):
        for top in as_list(json.loads(script[:_MAX_JSON_LD], strict=False)):
            if isinstance(top, dict):
                things = [top, *as_list(top.get("@graph")), top.get("mainEntity")]
                yield from (thing for thing in things if isinstance(thing, dict))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
