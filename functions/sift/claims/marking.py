"""Which words of a claim and its evidence to mark for a reader."""

import re
from collections.abc import Iterator
from typing import Literal

from sift.claims.claim import Claim
from sift.claims.figures import figures_in, is_alike, states
from sift.text.languages import language_of
from sift.text.plain import one_line
from sift.text.words import terms
from sift.types import CheckedClaim

Mark = Literal["shared", "missing", "rival", "quote"]
Piece = tuple[str, Mark | None]


def marked_claim(claim: CheckedClaim) -> list[Piece]:
    text = claim["claim"]
    places = (
        re.search(rf"(?<!\d){re.escape(each)}(?!\d)", text) for each in claim.get("missing", [])
    )
    return _pieces(text, [(*found.span(), "missing") for found in places if found])


def marked_evidence(claim: CheckedClaim, text: str) -> list[Piece]:
    """The claim's own words, and where a figure is missing, those that the source has instead."""
    stated = Claim(claim["claim"])
    marks: list[tuple[int, int, Mark]] = []
    if (quote := claim.get("quote")) and quote in text:
        marks.append((text.index(quote), text.index(quote) + len(quote), "quote"))
    lacking = [
        f for d in stated.details if d.written in claim.get("missing", []) for f in d.figures
    ]
    for figure in figures_in(text, language_of(text)):
        if any(states(figure, own) for own in stated.figures):
            marks.append((figure.start, figure.end, "shared"))
        elif any(is_alike(figure, own) for own in lacking):
            marks.append((figure.start, figure.end, "rival"))
    words = re.finditer(r"[^\W\d]+", text)
    marks += [
        (*word.span(), "shared") for word in words if stated.words.intersection(terms(word[0]))
    ]
    return _pieces(text, marks)


def _pieces(text: str, marks: list[tuple[int, int, Mark]]) -> list[Piece]:
    pieces: list[Piece] = []
    position = 0
    for start, end, mark in sorted(marks, key=lambda each: (each[0], -each[1])):
        if start >= position:
            pieces += [(text[position:start], None), (text[start:end], mark)]
            position = end
    return [*pieces, (text[position:], None)]


def notes_on(claim: CheckedClaim) -> Iterator[str]:
    if missing := claim.get("missing"):
        yield f"Not found in the source: {'; '.join(missing)}"
    if claim["finding"] == "not_found":
        yield "The source has no passage on this."
    if reason := claim.get("reason"):
        yield reason
    for text in claim.get("link_text_missing", []):
        yield f"The page does not hold the words that the link quotes: {one_line(text, 200)}"
