"""Results on different sites that carry one story, such as a wire report or a press release."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sift.models.items import Item
from sift.models.results import SearchResult

_RUN = 4  # words in a row
_LEAST_RUNS = 7
_LEAST_SENTENCES = 4
_SHARED = 0.8  # of the shorter one
_HEADLINE_WORDS = 9
_SNIPPET_LENGTH, _TEXT_LENGTH = 400, 6000
_MOST_COMPARED = 20  # earlier results with the same print, which keeps a long list linear
# Left to `re` to compile on first use. Chinese and Japanese count two characters as a word.
_WORD = r"[\u3041-\u30ff\u3400-\u9fff]{1,2}|[^\W_]+"
_ASCII_WORD = "[a-z0-9]+"
# What sites say in place of a description, which shows no likeness between pages.
_STOCK = re.compile(
    r"\b(?:uses? cookies|enable (?:cookies|javascript)|won.t allow us|no information is available"
    r"|(?:sign|log) in (?:to|or)|we may (?:earn|receive)|security service"
    r"|verify (?:that )?you are)\b"
)
# Many people write their own answer to a question, or their own ranking, under the same title.
_COMMON_HEADLINES = frozenset("how what why which best top".split())


class Prints(NamedTuple):
    headline: frozenset[int]
    snippet: frozenset[int]
    text: frozenset[int]


def mark_copies(fetched: Sequence[Item], returned: Sequence[Item], query: str) -> None:
    """An engine quotes the query's own words from any page that has them, so those do not count."""
    asked = _runs(_words(query))
    holders: dict[int, list[int]] = defaultdict(list)
    for place, item in enumerate(fetched):
        item.prints, item.story = item.prints or _prints(item.subject, asked), None
        own = set().union(*item.prints)
        for earlier in sorted(
            {n for mark in own if mark in holders for n in holders[mark][:_MOST_COMPARED]}
        ):
            if _are_copies(other := fetched[earlier], item):
                item.story = other.story = other.story or other.rank
                break
        for mark in own:
            holders[mark].append(place)
    first: dict[int, Item] = {}
    for item in returned:
        original = first.get(story := item.story or item.rank)
        item.copy_of = original.result.url if original else None
        if not item.flag:  # nothing should lead an agent to an unsafe address
            first.setdefault(story, item)


def _are_copies(one: Item, other: Item) -> bool:
    """A site repeats its own wording on pages that differ, so those are never copies."""
    here, there = one.subject.address, other.subject.address
    return bool(_are_alike(one.prints, other.prints) and here and there and here.site != there.site)


def _are_alike(a: Prints, b: Prints) -> bool:
    if min(len(a.text), len(b.text)) >= _LEAST_SENTENCES:
        return _overlap(a.text, b.text, _LEAST_SENTENCES, 0.5)
    return bool(a.headline & b.headline) or _overlap(a.snippet, b.snippet, _LEAST_RUNS, _SHARED)


def _overlap(a: frozenset[int], b: frozenset[int], least: int, share: float) -> bool:
    return len(a & b) >= max(least, share * min(len(a), len(b)))


def _prints(result: SearchResult, asked: frozenset[int]) -> Prints:
    headline = max((_words(part) for part in re.split(r" [-–—|] ", result.title)), key=len)
    is_distinctive = len(headline) >= _HEADLINE_WORDS and _COMMON_HEADLINES.isdisjoint(headline)
    snippet = result.description[:_SNIPPET_LENGTH].lower()
    words = [] if _STOCK.search(snippet) else _words(snippet)
    text = result.content.text[:_TEXT_LENGTH].lower() if result.content else ""
    sentences = (each.strip() for each in re.split(r"[.!?。\n]", text))
    return Prints(
        frozenset([hash(tuple(headline))] * is_distinctive),
        _runs(words) - asked,
        frozenset(hash(each[:60]) for each in sentences if len(each) > 40),
    )


def _runs(words: list[str]) -> frozenset[int]:
    return frozenset(map(hash, zip(*(words[n:] for n in range(_RUN)), strict=False)))


def _words(text: str) -> list[str]:
    return re.findall(_ASCII_WORD if text.isascii() else _WORD, text.lower())
