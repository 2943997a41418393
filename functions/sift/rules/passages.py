"""Choosing the passages of a text that best match a query."""

import math
from collections import Counter
from collections.abc import Sequence

from sift.parsing.text import cut_point
from sift.parsing.words import terms

_SEPARATOR = "\n\n"
_LONGEST_PASSAGE = 700


def best_passages(texts: Sequence[str], query: str, limit: int) -> str:
    """The best that fit within `limit` characters, in the order in which they were given."""
    passages = [part for text in texts for part in _split(text, min(limit, _LONGEST_PASSAGE))]
    scores = _scores(passages, query)
    chosen, room = [], limit + len(_SEPARATOR)
    for index in sorted(range(len(passages)), key=lambda index: -scores[index]):
        if (size := len(passages[index]) + len(_SEPARATOR)) <= room:
            chosen.append(index)
            room -= size
    return _SEPARATOR.join(passages[index] for index in sorted(chosen))


def _split(text: str, limit: int) -> list[str]:
    parts, start = [], 0
    while start < len(text):
        end = cut_point(text, start, limit)
        parts.append(text[start:end].strip())
        start = end
    return [part for part in parts if part]


def _scores(passages: Sequence[str], query: str) -> list[float]:
    """BM25, with the passages themselves as the collection."""
    counts = [Counter(terms(passage)) for passage in passages]
    mean_length = sum(count.total() for count in counts) / (len(counts) or 1) or 1
    rarity = {
        term: math.log(1 + len(counts) / (0.5 + sum(term in count for count in counts)))
        for term in dict.fromkeys(terms(query))
    }

    def score(count: Counter[str]) -> float:
        damping = 1.2 * (0.5 + 0.5 * count.total() / mean_length)
        return sum(rare * count[term] / (count[term] + damping) for term, rare in rarity.items())

    return [score(count) for count in counts]
