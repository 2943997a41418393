"""Replies in Tavily's format. Apps drop extra fields, so the verdict is in the text."""

import re
from typing import Any

from pydantic import Field

from sift.errors import SiftError
from sift.models.base import Model
from sift.models.fields import MAX_TEXT_CHARACTERS
from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.models.pages import Content
from sift.rules.cautions import CAUTIONS
from sift.text.plain import cut_point

_IMITATION = re.compile(r"[\[［【〔⟦]\W{0,3}sift\W{0,3}?[:：]", re.I)


class TavilyResult(Model):
    url: str
    title: str
    content: str = Field(description="A line with sift's verdict, then the page's words, quoted.")
    score: float = Field(description="The source's authoritative weight, not its relevance.")
    raw_content: str | None = Field(description="Like content, with the page, if it was read.")
    published_date: str | None = Field(description="ISO date.")


class TavilyReply(Model):
    query: str
    answer: None = None
    images: list[str] = Field([], description="Always empty.")
    results: list[TavilyResult]
    response_time: float
    summary_hints: list[str]


class TavilyProblem(Model):
    error: str


class TavilyError(Model):
    detail: TavilyProblem


def tavily_reply(outcome: Outcome) -> dict[str, Any]:
    hints = list(outcome.hints)
    if blocked := sum(item.action == "block" for item in outcome.fetched):
        hints.append(
            f"{blocked} of {len(outcome.fetched)} fetched results were blocked and left out."
        )
    return TavilyReply(
        query=outcome.request.query or "",
        results=[_result(item, _label(item, outcome)) for item in outcome.returned],
        response_time=outcome.stats["elapsed_ms"] / 1000,
        summary_hints=hints,
    ).model_dump()


def tavily_error(error: SiftError) -> tuple[int, dict[str, Any]]:
    """Tavily's clients show the message of a 400, but not that of a 422."""
    # The usual message quotes the body, and here the body may hold an api_key.
    message = "The request is not valid JSON." if error.code == "invalid_json" else str(error)
    return 400 if error.status == 422 else error.status, {"detail": {"error": message}}


def _result(item: Item, label: str) -> TavilyResult:
    result, page = item.result, item.subject.content or Content("")
    passages = filter(None, (result.description or page.description, item.text))
    whole = page.text[: cut_point(page.text, 0, MAX_TEXT_CHARACTERS)]
    return TavilyResult(
        url=result.url,
        title=_disowned(result.title or page.title),
        content=_labelled(label, " [...] ".join(passages)),
        score=item.weight,
        raw_content=_labelled(label, whole) if whole else None,
        published_date=result.published or page.published,
    )


def _label(item: Item, outcome: Outcome) -> str:
    """Fixed words only. The reason is left out, because a page can steer what an LLM writes."""
    sentences = [f"{item.verdict.tier}, {item.action}."]
    sentences += [f"Caution {code}: {CAUTIONS[code].note}" for code in item.cautions]
    if outcome.safety_check == "failed":
        sentences.append("The safety check failed.")
    if outcome.retraction_check == "failed" and item.verdict.tier == "peer_reviewed":
        sentences.append("The retraction check failed.")
    return f"[sift: {' '.join(sentences)}]"


def _labelled(label: str, text: str) -> str:
    """Quotes every line of the page's text, so that none can pass for sift's own verdict."""
    return "\n> ".join([label, *_disowned(text).splitlines()])


def _disowned(text: str) -> str:
    """Rewrites a page's imitation of sift's label, for titles and apps that join the lines."""
    return _IMITATION.sub("[the page says:", text)
