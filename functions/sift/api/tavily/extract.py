"""Read, in the format of Tavily's extract."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from sift.api.tavily.labels import disowned, label_of, labelled
from sift.api.tavily.request import TavilyBody, first_words
from sift.models.base import Model
from sift.models.fields import MAX_TEXT_CHARACTERS, Query
from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.operations.read import ReadRequest

_MOST_URLS = 20
_CHUNK_LENGTH = 500
_ALL_TEXT = 400_000  # characters, so that even escaped they fit in a Lambda reply


class ExtractRequest(TavilyBody):
    """Any other field is ignored. The text is always Markdown."""

    urls: Annotated[
        list[str],
        Field(min_length=1, max_length=_MOST_URLS),
        BeforeValidator(lambda urls: [urls] if isinstance(urls, str) else urls),
    ]
    query: Annotated[Query, BeforeValidator(first_words)] | None = None
    chunks_per_source: int = Field(
        3, ge=1, le=100, description="With a query: 500 characters each."
    )

    def as_read(self) -> ReadRequest:
        whole = min(MAX_TEXT_CHARACTERS, _ALL_TEXT // len(self.urls))
        length = min(whole, _CHUNK_LENGTH * self.chunks_per_source) if self.query else whole
        return ReadRequest.model_construct(urls=self.urls, query=self.query, max_characters=length)


class Extracted(Model):
    url: str
    title: str
    raw_content: str = Field(description="A line with sift's verdict, then the page, quoted.")
    images: list[str] = Field([], description="Always empty.")


class NotExtracted(Model):
    url: str
    error: str


class ExtractReply(Model):
    results: list[Extracted]
    failed_results: list[NotExtracted]
    response_time: float


def extract_reply(outcome: Outcome) -> dict[str, Any]:
    reply = ExtractReply(
        results=[], failed_results=[], response_time=outcome.stats["elapsed_ms"] / 1000
    )
    for item in outcome.returned:
        if why := _why_not(item):
            reply.failed_results.append(NotExtracted(url=item.result.url, error=why))
        else:
            reply.results.append(_extracted(item, outcome))
    return reply.model_dump()


def _why_not(item: Item) -> str | None:
    status = item.page.status if item.page else "failed"
    status = (
        "not_found" if "dead_link" in item.cautions else "refused" if item.is_barred else status
    )
    return None if status == "read" else f"sift did not read this page: {status}."


def _extracted(item: Item, outcome: Outcome) -> Extracted:
    assert item.page and item.page.content
    is_cut = bool(item.page.next_offset or item.page.content.truncated)
    label = label_of(item, outcome, *["Only the first part of the page follows."] * is_cut)
    title = disowned(item.subject.title)
    return Extracted(url=item.result.url, title=title, raw_content=labelled(label, item.text))
