"""Finding the sentences of a text that bear on a query, and setting them out to be read."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from sift.text.languages import language_of
from sift.text.plain import cut_point
from sift.text.sentences import sentences_of
from sift.text.words import terms

GAP = "\n\n[…]\n\n"
# An answer often follows the sentence that names its subject, and sometimes comes before it.
_SPREAD = {1: 0.3, 2: 0.15, 3: 0.1, -1: 0.3, -2: 0.15, -3: 0.1}
_FROM_LABEL = 0.3
_SATURATION, _LENGTH_COUNTS = 0.3, 0.7
_CONTENDERS = 50  # sentences in which pairs are looked for
_SHORT = 30  # a longer sentence is given only once
_TRIES = 30  # sentences that may fail to fit, before the room counts as full
# Rare on a page, and so weighty, but they pick out the question where the answer is wanted.
_QUESTION_WORDS = """how what why when where which who much many do does is are can should a the to
    qué cuál cuáles cómo cuándo dónde quién cuántos wie was wer wann wo warum welche viele wurde
    quel quelle comment quand combien как какой какая какие что кто когда где сколько i"""
_PAIR = 0.3  # the worth of two words in the query's own order, beside the words themselves
_RARITY_POWER = 1.5


class Passages:
    """A text that is split and indexed once, for any number of queries."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.language = language_of(text)
        self.sentences = sentences_of(text, self.language or "en")
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._terms = [terms(text[each.start : each.end]) for each in self.sentences]
        for index, found in enumerate(self._terms):
            for term in found:
                self._postings[term].append(index)

    def sentence(self, index: int) -> str:
        return self.text[self.sentences[index].start : self.sentences[index].end]

    def holding(self, term: str) -> list[int]:
        return self._postings.get(term, [])

    def terms_of(self, indexes: Iterable[int]) -> set[str]:
        return {t for index in indexes if 0 <= index < len(self._terms) for t in self._terms[index]}

    def labels(self, index: int) -> tuple[int, ...]:
        """The sentence's heading, and its table's header or its code's fences."""
        sentence = self.sentences[index]
        return sentence.frame if sentence.heading is None else (sentence.heading, *sentence.frame)

    def rarity(self, term: str) -> float:
        return math.log(1 + len(self.sentences) / (0.5 + len(set(self.holding(term)))))

    def rank(self, query: str) -> list[int]:
        """The sentences that bear on the query, best first."""
        own = self._matches(query)
        around: dict[int, float] = defaultdict(float, dict.fromkeys(own, 0.0))
        for index, score in own.items():
            for step, share in _SPREAD.items():
                around[index + step] += share * score
        scores = {}
        for index, score in around.items():
            if 0 <= index < len(self.sentences) and not self.sentences[index].is_label:
                labels = sum(own.get(label, 0) for label in self.labels(index))
                scores[index] = own.get(index, 0) + score + _FROM_LABEL * labels
        return sorted(scores, key=lambda index: (-scores[index], index))

    def _matches(self, query: str) -> dict[int, float]:
        """BM25, with the sentences themselves as the collection."""
        asking, wanted = terms(_QUESTION_WORDS), terms(query)
        mean_length = sum(map(len, self._terms)) / (len(self._terms) or 1) or 1
        weights = {t: self.rarity(t) ** _RARITY_POWER * (0.1 if t in asking else 1) for t in wanted}
        pairs = {(a, b): _PAIR * min(weights[a], weights[b]) for a, b in pairwise(wanted)}
        matches: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for index, count in Counter(self.holding(term)).items():
                length = 1 - _LENGTH_COUNTS + _LENGTH_COUNTS * len(self._terms[index]) / mean_length
                matches[index] += weight * count / (count + _SATURATION * length)
        for index in heapq.nlargest(_CONTENDERS, matches, key=matches.__getitem__):
            matches[index] += sum(
                pairs[pair] for pair in pairs.keys() & pairwise(self._terms[index])
            )
        return matches

    def best(self, ranked: Sequence[int], query: str, limit: int) -> str:
        """The best sentences that fit in `limit` characters, in their own order."""
        if ranked and len(self.sentence(ranked[0])) > limit:
            return part_of(self.sentence(ranked[0]), query, limit)
        return self.set_out(self.choose(ranked, limit))

    def choose(self, ranked: Iterable[int], limit: int) -> set[int]:
        """Each comes with its heading if that fits, and the very best even without its header."""
        chosen: set[int] = set()
        said: set[str] = set()
        room, tries = limit + len(GAP), _TRIES
        for index in ranked:
            sentence, text = self.sentences[index], self.sentence(index)
            if text in said and len(text) > _SHORT:
                continue
            ways = [{index, *self.labels(index)}, {index, *sentence.frame}, {index}]
            for wanted in ways[: 2 if chosen else 3]:
                if (cost := self._cost(wanted - chosen, chosen)) <= room:
                    chosen |= wanted
                    said.add(text)
                    room -= cost
                    break
            else:
                if not (tries := tries - 1):
                    break
        return chosen

    def set_out(self, chosen: Collection[int]) -> str:
        """Sentences that follow each other stay as they were written. Any gap is marked."""
        starts = [self.sentences[n].start for n in sorted(chosen) if n - 1 not in chosen]
        ends = [self.sentences[n].end for n in sorted(chosen) if n + 1 not in chosen]
        return GAP.join(self.text[start:end] for start, end in zip(starts, ends, strict=True))

    def _cost(self, new: set[int], chosen: set[int]) -> int:
        """The characters that these add: their own and a gap each, less the gaps that close."""
        spans, cost = self.sentences, 0
        for index in new:
            cost += spans[index].end - spans[index].start + len(GAP)
            if index - 1 in chosen or index - 1 in new:
                cost += spans[index].start - spans[index - 1].end - len(GAP)
            if index + 1 in chosen:
                cost += spans[index + 1].start - spans[index].end - len(GAP)
        return cost


def part_of(sentence: str, query: str, limit: int) -> str:
    """The best part of a sentence that is too long by itself, with each cut marked."""
    wanted, parts, start = set(terms(query)), [], 0
    while start < len(sentence):
        end = cut_point(sentence, start, max(1, limit - 2))
        parts.append("…" * bool(start) + sentence[start:end].strip() + "…" * (end < len(sentence)))
        start = end
    return max(parts, key=lambda part: len(wanted.intersection(terms(part))))[:limit]
