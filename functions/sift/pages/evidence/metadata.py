"""What a page declares in its `meta` tags and JSON-LD."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from sift.text.plain import plain_line

_MAX_TAGS = 1000
_MAX_JSON_LD = 200_000
# JSON-LD is often not valid JSON, and only its types are wanted, so it is not parsed.
_TYPES = re.compile(r'"@type"\s{0,9}:\s{0,9}(\[[^\]]{0,200}|"[^"]{0,80}")')
_TYPE_NAME = re.compile(r'(\w+)"')
_DOI = re.compile(r"10\.\d{4,9}/[^\s\"]{1,200}")
_DOI_TAGS = ("citation_doi", "prism.doi", "bepress_citation_doi", "dc.identifier", "doi")


@dataclass(frozen=True)
class Metadata:
    tags: dict[str, list[str]]
    types: frozenset[str]

    @classmethod
    def of(cls, tree: LexborHTMLParser) -> "Metadata":
        tags: dict[str, list[str]] = {}
        for node in tree.css("meta[content]")[:_MAX_TAGS]:
            given = node.attributes
            name = (given.get("name") or given.get("property") or "").strip().lower()
            tags.setdefault(name, []).append((given["content"] or "")[:1000].strip())
        scripts = tree.css('script[type="application/ld+json"]')[:50]
        declared = " ".join(_TYPES.findall(" ".join(s.text() for s in scripts)[:_MAX_JSON_LD]))
        return cls(tags, frozenset(_TYPE_NAME.findall(declared.lower())))

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self.tags.get(name, ()) if value]

    @property
    def generator(self) -> str:
        return " ".join(self.values("generator")).lower()

    @property
    def kinds(self) -> list[str]:
        makers = {value.lower().split()[0] for value in self.values("generator")}
        return sorted({*(f"@{name}" for name in self.types), *makers})[:60]

    @property
    def names_author(self) -> bool:
        return bool(self.values("author", "article:author", "citation_author", "dc.creator"))

    @property
    def is_scholarly(self) -> bool:
        return bool(self.doi or self.pmid or self.citation_title)

    @property
    def citation_title(self) -> str | None:
        titles = self.values("citation_title", "bepress_citation_title", "eprints.title")
        return plain_line(titles[0], 300) if titles else None

    @property
    def doi(self) -> str | None:
        found = (_DOI.search(unquote(value)) for value in self.values(*_DOI_TAGS))
        return next((match[0] for match in found if match), None)

    @property
    def pmid(self) -> str | None:
        return self._identifier(r"[0-9]{1,9}", "citation_pmid")

    @property
    def pmcid(self) -> str | None:
        digits = self._identifier(r"(?i:pmc)?[0-9]{1,9}", "citation_pmcid")
        return digits and "PMC" + digits.upper().removeprefix("PMC")

    def _identifier(self, shape: str, *names: str) -> str | None:
        return next((value for value in self.values(*names) if re.fullmatch(shape, value)), None)
