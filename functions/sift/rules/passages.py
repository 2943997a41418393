"""Choosing the part of a text to return: the passages that best match a query, or a slice."""

import math
from collections import Counter
from collections.abc import Sequence

from sift.models.requests import TextWanted
from sift.text.markdown import SEPARATOR, passages_of, split
from sift.text.plain import cut_point
from sift.text.words import terms

_LONGEST_PASSAGE = 700
# An answer often follows the passage that names its subject, and sometimes comes before it.
_FROM_PREVIOUS, _FROM_NEXT = 0.25, 0.1
# Rare on a page, and so weighty, but they pick out the question where the answer is wanted.
_QUESTION_WORDS = "how what why when where which who much many do does is are can should a the to i"


def page_text(text: str, wanted: TextWanted) -> tuple[str, int | None]:
    """The text to return, and the offset from which to go on if a slice stops short of the end."""
    if not wanted.limit:
        return "", None
    if not wanted.query:
        end = cut_point(text, wanted.offset, wanted.limit)
        return text[wanted.offset : end], end if end < len(text) else None
    if len(text) <= wanted.limit:
        return text, None
    passages = passages_of(text, _passage_size(wanted.limit))
    own = [0, *_scores([f"{p.heading} {p.text}" for p in passages], wanted.query), 0]
    scores = [
        own[i] + _FROM_PREVIOUS * own[i - 1] + _FROM_NEXT * own[i + 1]
        for i in range(1, len(own) - 1)
    ]
    if not any(scores):
        return page_text(text, wanted._replace(query=None))
    matching = {index: score for index, score in enumerate(scores) if score}
    return _fill([passage.text for passage in passages], matching, wanted.limit), None


def best_passages(excerpts: Sequence[str], query: str, limit: int) -> str:
    """An engine chose these for the query, so those that share no word with it are kept too."""
    if not excerpts:
        return ""
    passages = [part for text in excerpts for part in split(text, _passage_size(limit))]
    return _fill(passages, dict(enumerate(_scores(passages, query))), limit)


def _passage_size(limit: int) -> int:
    """Small enough for two to fit, unless that would leave only scraps."""
    return min(_LONGEST_PASSAGE, limit if limit < 600 else limit // 2 - 1)


def _fill(passages: Sequence[str], scores: dict[int, float], limit: int) -> str:
    """The best that fit within `limit` characters, in their own order."""
    chosen, room = [], limit + len(SEPARATOR)
    for index in sorted(scores, key=lambda index: -scores[index]):
        if (size := len(passages[index]) + len(SEPARATOR)) <= room:
            chosen.append(index)
            room -= size
    return SEPARATOR.join(passages[index] for index in sorted(chosen))


def _scores(passages: Sequence[str], query: str) -> list[float]:
    """BM25, with the passages themselves as the collection."""
    counts = [Counter(terms(passage)) for passage in passages]
    mean_length = sum(count.total() for count in counts) / (len(counts) or 1) or 1
    asking = terms(_QUESTION_WORDS)
    rarity = {
        term: math.log(1 + len(counts) / (0.5 + sum(term in count for count in counts)))
        * (0.1 if term in asking else 1)
        for term in dict.fromkeys(terms(query))
    }

    def score(count: Counter[str]) -> float:
        damping = 1.2 * (0.5 + 0.5 * count.total() / mean_length)
        return sum(rare * count[term] / (count[term] + damping) for term, rare in rarity.items())

    return [score(count) for count in counts]
