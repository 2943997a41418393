"""A search's reply, and any error, in Tavily's format."""

from typing import Any

from pydantic import Field

from sift.api.tavily.labels import disowned, label_of, labelled
from sift.api.tavily.request import TavilySearch, first_words
from sift.errors import SiftError
from sift.models.base import Model
from sift.models.fields import MAX_TEXT_CHARACTERS
from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.models.pages import Content
from sift.text.plain import cut_point, one_line

_NO_ANSWER = "[sift: no answer was written. sift judges sources, so answer from the results.]"


class TavilyResult(Model):
    url: str
    title: str
    content: str = Field(description="A line with sift's verdict, then the page's words, quoted.")
    score: float = Field(description="The source's authoritative weight, not its relevance.")
    raw_content: str | None = Field(description="Like content, with the page, if it was read.")
    published_date: str | None = Field(description="ISO date.")


class TavilyReply(Model):
    query: str
    answer: str | None = Field(description="If one was asked for, it says that there is none.")
    images: list[str] = Field([], description="Always empty.")
    results: list[TavilyResult]
    response_time: float
    summary_hints: list[str]


class TavilyProblem(Model):
    error: str


class TavilyError(Model):
    detail: TavilyProblem


def tavily_reply(outcome: Outcome) -> dict[str, Any]:
    assert isinstance(outcome.request, TavilySearch)
    asked, hints = outcome.request.asked, list(outcome.hints)
    if first_words(asked.query) != " ".join(asked.query.split()):
        hints.append("The query was too long for the engine, so only its start was searched for.")
    if blocked := sum(item.action == "block" for item in outcome.fetched):
        hints.append(
            f"{blocked} of {len(outcome.fetched)} fetched results were blocked and left out."
        )
    return TavilyReply(
        query=one_line(asked.query, MAX_TEXT_CHARACTERS),
        answer=_NO_ANSWER if asked.include_answer else None,
        results=[_result(item, label_of(item, outcome)) for item in outcome.returned],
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
        title=disowned(result.title or page.title),
        content=labelled(label, " [...] ".join(passages)),
        score=item.weight,
        raw_content=labelled(label, whole) if whole else None,
        published_date=result.published or page.published,
    )
