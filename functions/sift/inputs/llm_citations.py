"""An LLM's citations: the words that each supports, and one result for each page cited."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from sift.inputs.records import Record
from sift.urls.address import MAX_URL_LENGTH, parse_url

_CLAIM = "cited for"  # a field for the answer's words, used if the page has no description
_MAX_CLAIM_LENGTH = 500
_MAX_PASSAGES = 5
_LINK = re.compile(r"\(?\[[^\[\]]*\]\([^()\s]*\)\)?")
_FOOTNOTE = re.compile(r" ?\[(\d{1,3})\]")
_SENTENCE = re.compile(r".+?(?:[.!?](?: ?\[\d{1,3}\])*(?=\s)|$)", re.M)


def with_claims(node: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """This part of a reply, with each citation in it given the words that it was cited for."""
    text, notes = node.get("text") or node.get("content"), node.get("annotations")
    if isinstance(text, str) and isinstance(notes, list):
        return {**node, "annotations": [_annotated(note, text) for note in notes]}
    if (urls := _list(node.get("citations"))) and (choices := _list(node.get("choices"))):
        claims = _footnoted(_mapping(_mapping(choices[0]).get("message")).get("content"))
        cited = [
            {"url": url, _CLAIM: claims[number]} if isinstance(url, str) else url
            for number, url in enumerate(urls, 1)
        ]
        return {**node, "citations": cited}
    for name, supports, indices in (
        ("groundingChunks", "groundingSupports", "groundingChunkIndices"),
        ("grounding_chunks", "grounding_supports", "grounding_chunk_indices"),
    ):
        if chunks := _list(node.get(name)):
            claims = _claims(node.get(supports), indices)
            return {**node, name: [_supported(c, claims[i]) for i, c in enumerate(chunks)]}
    return node


def merge_repeats(items: list[Any]) -> list[Any]:
    """One item for each page, where it was first named, with all that its mentions say of it."""
    pages: dict[str, list[Record]] = defaultdict(list)
    for record in map(Record, items):
        address = parse_url(record.url) if len(record.url) <= MAX_URL_LENGTH else None
        pages[address.canonical if address else record.url].append(record)
    return [_merged(mentions) for mentions in pages.values()]


def _merged(mentions: list[Record]) -> dict[str, Any]:
    passages = [mention.description for mention in mentions]
    claims = [claim for mention in mentions for claim in _list(mention.fields.get(_CLAIM))]
    texts = (t for t in (passages if any(passages) else claims) if t and isinstance(t, str))
    return mentions[0].fields | {
        "title": next((mention.title for mention in mentions if mention.title), ""),
        "description": " ".join(list(dict.fromkeys(texts))[:_MAX_PASSAGES]),
        "published": next((mention.date for mention in mentions if mention.date), ""),
    }


def _annotated(note: Any, text: str) -> Any:
    citation = _mapping(_mapping(note).get("url_citation") or note)
    start, end = citation.get("start_index"), citation.get("end_index")
    if not (isinstance(start, int) and isinstance(end, int) and 0 <= start <= end):
        return note
    claim = _LINK.sub("", text[start : min(end, start + _MAX_CLAIM_LENGTH)]).strip()
    if not claim:  # the span is only the link, which follows the sentence that it supports
        before = _LINK.sub("", text[max(0, start - _MAX_CLAIM_LENGTH) : start])
        claim = "".join(_SENTENCE.findall(before.strip())[-1:]).strip()
    return {**citation, _CLAIM: [claim]}


def _footnoted(answer: Any) -> dict[int, list[str]]:
    """The sentences of an answer, by the numbers that they cite, as in "It is so.[1][3]"."""
    claims = defaultdict(list)
    for sentence in _SENTENCE.findall(answer if isinstance(answer, str) else ""):
        claim = _FOOTNOTE.sub("", sentence).strip()[:_MAX_CLAIM_LENGTH]
        for number in _FOOTNOTE.findall(sentence):
            claims[int(number)].append(claim)
    return claims


def _claims(supports: Any, indices: str) -> dict[int, list[str]]:
    claims = defaultdict(list)
    for support in map(_mapping, _list(supports)):
        if isinstance(text := _mapping(support.get("segment")).get("text"), str):
            claim = text[:_MAX_CLAIM_LENGTH]
            for index in _list(support.get(indices)):
                if isinstance(index, int):
                    claims[index].append(claim)
    return claims


def _supported(chunk: Any, claims: list[str]) -> Any:
    page = _mapping(_mapping(chunk).get("web"))
    return {**page, _CLAIM: claims} if page else chunk


def _mapping(value: Any) -> Mapping[Any, Any]:
    return value if isinstance(value, Mapping) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
