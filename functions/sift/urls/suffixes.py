"""The public suffix list, parsed by top-level domain: all of it would slow a cold start."""

import functools
import re
from pathlib import Path

from publicsuffixlist import PSLFILE, PublicSuffixList


def suffixes_for(host: str, *, only_icann: bool = False) -> PublicSuffixList:
    """The rules that can apply to this ASCII host."""
    return _suffixes(host.rpartition(".")[2], only_icann)


def is_top_level(label: str) -> bool:
    return label in _sections()[0]


@functools.lru_cache(maxsize=512)
def _suffixes(top_level: str, only_icann: bool) -> PublicSuffixList:
    icann, private = _sections()
    rules = icann.get(top_level, []) + ([] if only_icann else private.get(top_level, []))
    return PublicSuffixList(map(_encoded, rules), accept_encoded_idn=False)


@functools.cache
def _sections() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    icann, _, private = Path(PSLFILE).read_text("utf-8").partition("===END ICANN DOMAINS===")
    return _by_top_level(icann), _by_top_level(private)


def _by_top_level(section: str) -> dict[str, list[str]]:
    rules: dict[str, list[str]] = {}
    for rule in re.findall(r"\n([^/\s]\S*)", section):
        rules.setdefault(rule.rpartition(".")[2], []).append(rule)
    return {_encoded(top_level): found for top_level, found in rules.items()}


def _encoded(name: str) -> str:
    return name if name.isascii() else ".".join(map(ascii_label, name.split(".")))


def ascii_label(label: str) -> str:
    return label if label.isascii() else "xn--" + label.encode("punycode").decode()
