"""Choosing the part of a text to return: the sentences that best match a query, or a slice."""

from collections.abc import Sequence

from sift.models.requests import TextWanted
from sift.text.passages import GAP, Passages
from sift.text.plain import cut_point


def page_text(text: str, wanted: TextWanted) -> tuple[str, int | None]:
    """The text to return, and the offset from which to go on if a slice stops short of the end."""
    if not wanted.limit:
        return "", None
    if wanted.query and len(text) <= wanted.limit:
        return text, None
    if wanted.query and (ranked := (passages := Passages(text)).rank(wanted.query)):
        return passages.best(ranked, wanted.query, wanted.limit), None
    end = cut_point(text, wanted.offset, wanted.limit)
    return text[wanted.offset : end], end if end < len(text) else None


def best_excerpts(excerpts: Sequence[str], query: str, limit: int) -> str:
    """An engine chose these for the query, so those that share no word with it are kept too."""
    if len(whole := GAP.join(excerpts)) <= limit:
        return whole
    passages = Passages(whole)
    ranked = dict.fromkeys([*passages.rank(query), *range(len(passages.sentences))])
    return passages.best([n for n in ranked if passages.sentence(n) != GAP.strip()], query, limit)
