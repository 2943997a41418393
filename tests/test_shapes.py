"""Results are found in a reply by their shape."""

import json
import random

import pytest

from sift.inputs.replies import find_items
from sift.models.results import read_result
from tests.support import classify, send

A, B = "https://bees.example/winter", "https://hives.example/feeding"
PAGES = [(A, "Bees in winter", "They cluster."), (B, "Feeding a hive", "Use fondant.")]
ANSWER = "They cluster. Use fondant."
OTHER = {"title": "Something else", "link": "https://other.example/"}
FURNITURE = {
    "pagination": {"next": OTHER["link"], "pages": [OTHER]},
    "relatedSearches": [OTHER],
    "peopleAlsoAsk": [OTHER],
    "ads": [OTHER],
    "images": [OTHER],
    "favicon": OTHER,
    "site_links": [OTHER],
    "quickLinks": [OTHER],
}


def rows(url="url", title="title", text="description", **more):
    return [{url: page[0], title: page[1], text: page[2], **more} for page in PAGES]


def found(reply):
    return [(r["url"], r["title"], r["description"]) for r in classify(reply)["results"]]


def refusal(reply):
    status, body = send("POST", "/classify", {"results": reply})
    assert status == 422, body
    return body["error"]["message"]


def chat(content, **message):
    return {"choices": [{"message": {"role": "assistant", "content": content, **message}}]}


def span(page, start, end):
    return {"url": page[0], "title": page[1], "start_index": start, "end_index": end}


def responses(text, *notes):
    notes = [{"type": "url_citation", **note} for note in notes]
    call = {"type": "web_search_call", "action": {"sources": [{"type": "url", "url": A}]}}
    message = {"type": "message", "content": [{"text": text, "annotations": notes}]}
    return {"error": None, "tools": [{"type": "web_search"}], "output": [call, message]}


def gemini(chunks, supports, indices):
    grounding = {
        chunks: [{"web": {"uri": url, "title": title}} for url, title, _ in PAGES],
        supports: [{"segment": {"text": p[2]}, indices: [n]} for n, p in enumerate(PAGES)],
    }
    return {"candidates": [{"content": {"parts": [{"text": ANSWER}]}, "metadata": grounding}]}


FIRST, SECOND = rows()
SPANS = [span(PAGES[0], 0, 13), span(PAGES[1], 14, 26)]
LINKED = "It is cold. They cluster. ([a](https://a.example))\nUse fondant. ([b](https://b.example))"
ANTHROPIC = [
    {"type": "server_tool_use", "id": "t1", "name": "web_search", "input": {"query": "bees"}},
    {
        "type": "web_search_tool_result",
        "content": rows(text="encrypted_content", type="web_search_result"),
    },
    {"type": "text", "text": "So.", "citations": rows(text="cited_text")},
]
REPLIES = {
    "body": rows("href", text="body"),
    "news": {"searchParameters": {}, "news": rows("link", text="snippet"), **FURNITURE},
    "news beside an empty ranking": {"web": {"results": []}, "news": {"results": rows()}},
    "images": {"searchParameters": {}, "images": rows("link"), "relatedSearches": [OTHER]},
    "places": {"searchParameters": {}, "places": rows("website")},
    "a ranking with extras": {"organic": rows("link"), "topStories": [OTHER]},
    "nested": {"a": {"b": {"hits": rows(sitelinks=[OTHER], thumbnail=OTHER)}}, **FURNITURE},
    "named": {"webPages": {"value": rows(title="name", deepLinks=[OTHER])}},
    "snippets": {"grounding": {"generic": [{**r, "snippets": [r["x"]]} for r in rows(text="x")]}},
    "side by side": {"data": {"web": [FIRST], "news": [SECOND], "images": [OTHER]}},
    "a lead story": {"news_results": [{"highlight": FIRST, "stories": [SECOND]}]},
    "research": {"deep_research": {"sources": rows()}},
    "list of lists": [[FIRST], [], [SECOND]],
    "list of replies": [{"results": [FIRST]}, {"results": [SECOND]}],
    "pages of results": [{"url": OTHER["link"], "organicResults": [row]} for row in rows()],
    "by number, beside an empty list": {"results": [], "data": {"1": FIRST, "2": SECOND}},
    "papers": {"results": rows("doi", id="https://index.example/W1")},
    "groups": {"results": [{"query": "a", "results": [FIRST]}, {"hits": [SECOND]}]},
    "by query": {"related bees": [FIRST], "hive images": [SECOND]},
    "wrapped entries": {"hits": {"hits": [{"_source": row} for row in rows()]}},
    "documents": [
        {"page_content": p[2], "metadata": {"source": p[0], "title": p[1]}} for p in PAGES
    ],
    "a tool's text": {"content": [{"type": "text", "text": json.dumps(rows())}]},
    "annotations": [{"type": "url_citation", "url_citation": r} for r in rows(text="content")],
    "chat": chat(ANSWER, annotations=[{"type": "url_citation", "url_citation": s} for s in SPANS]),
    "responses": responses(ANSWER, *SPANS, SPANS[0]),
    "responses with links": responses(LINKED, span(PAGES[0], 26, 50), span(PAGES[1], 64, 88)),
    "anthropic": {"type": "message", "content": ANTHROPIC},
    "anthropic's blocks": ANTHROPIC,
    "gemini": gemini("groundingChunks", "groundingSupports", "groundingChunkIndices"),
    "gemini's SDK": gemini("grounding_chunks", "grounding_supports", "grounding_chunk_indices"),
    "perplexity": {**chat("No.[1]"), "citations": [A, B], "search_results": rows(text="snippet")},
}


@pytest.mark.parametrize("kind", REPLIES)
def test_each_kind_of_reply_gives_its_results_with_their_text(kind):
    assert found(REPLIES[kind]) == PAGES


@pytest.mark.parametrize(
    "answer", ["Hm. They cluster.[1] Use fondant [2].", f"{ANSWER[:13]} [1]\nUse fondant.[2][9]"]
)
def test_a_numbered_citation_gets_the_sentence_that_cites_it(answer):
    reply = {**chat(answer), "citations": [A, B]}
    assert found(reply) == [(url, "", text) for url, _, text in PAGES]


@pytest.mark.parametrize("error", [None, False, "", {}, []])
def test_an_empty_error_is_no_error(error):
    assert found({"error": error, "data": rows()}) == PAGES
    assert found({"error": error, "data": []}) == []


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ({"error": {"title": "Quota", "url": A}}, "provider's error"),
        ({"error": "Quota", "results": []}, "provider's error"),
        ({"status": "error", "articles": []}, "provider's error"),
        ({"success": False, "data": []}, "provider's error"),
        (
            {"results": [], "unresponsive_engines": [["a", "x"]], "infoboxes": [OTHER]},
            "engines failed",
        ),
        (FURNITURE, "does not hold search results"),
        ({"text": "[" * 100 + "]" * 100}, "nested more than"),
    ],
)
def test_a_reply_that_failed_or_is_no_search_is_refused(reply, why):
    assert why in refusal(reply)


@pytest.mark.parametrize("empty", [{"organic": []}, {"searchParameters": {}}])
def test_the_furniture_of_an_empty_page_is_not_results(empty):
    assert found({**empty, **FURNITURE, "images": []}) == []


def test_results_whose_urls_cannot_be_found_are_not_called_no_results():
    reply = {"searchParameters": {}, "news": rows("whereabouts")}
    assert found(reply) == [("", title, text) for _, title, text in PAGES]


def test_a_plain_list_keeps_its_length_and_order():
    urls = [url for url, _, _ in found([FIRST, None, {"title": "No URL"}, FIRST, B])]
    assert urls == [A, "", "", A, B]


@pytest.mark.parametrize("wrap", [lambda x: [x], lambda x: {"results": x}, lambda x: {"a": x}])
def test_deep_nesting_is_refused(wrap):
    reply = rows()
    for _ in range(5000):
        reply = wrap(reply)
    with pytest.raises(ValueError, match="nested more than"):
        find_items(reply)


def test_a_damaged_reply_is_read_or_refused():
    chance, read = random.Random(1), 0

    def damaged(node):
        if chance.random() < 0.08:
            return chance.choice([None, -1, True, "", "[", A, [], {}, [[None]], {"url": {}}])
        if isinstance(node, dict):
            return {name: damaged(value) for name, value in node.items()}
        return [damaged(part) for part in node] if isinstance(node, list) else node

    for reply in list(REPLIES.values()) * 40:
        try:
            items = find_items(damaged(reply))
        except ValueError as error:
            assert "search results" in str(error)
        else:
            read += any(result.address for result in [*map(read_result, items)])
    assert read > 500
