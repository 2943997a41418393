"""The paths that sift answers. The handler, `sift serve` and the gateway all read them here."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from sift.api.tavily.extract import ExtractReply, ExtractRequest, extract_reply
from sift.api.tavily.reply import TavilyReply, tavily_reply
from sift.api.tavily.request import TavilyRequest
from sift.models.outcome import Outcome
from sift.models.requests import Request
from sift.operations.table import OPERATIONS


class Endpoint(NamedTuple):
    """A path that runs the pipeline. `request` and `reply` are the types that OpenAPI shows."""

    operation_id: str
    summary: str
    request: Any
    reply: Any
    parse: Callable[[Any], Request]
    render: Callable[[Outcome], Mapping[str, Any]]


ENDPOINTS = {
    f"/{name}": Endpoint(o.tool.name, o.summary, o.request, o.reply, o.request.parse, o.render)
    for name, o in OPERATIONS.items()
}
ENDPOINTS["/tavily/search"] = Endpoint(
    "tavily_search",
    "Search in Tavily's format, with the verdict at the start of each result's content",
    TavilyRequest,
    TavilyReply,
    lambda body: TavilyRequest.parse(body).as_search(),
    tavily_reply,
)
ENDPOINTS["/tavily/extract"] = Endpoint(
    "tavily_extract",
    "Read pages in Tavily's format, with the verdict at the start of each page's content",
    ExtractRequest,
    ExtractReply,
    lambda body: ExtractRequest.parse(body).as_read(),
    extract_reply,
)
OPEN_ROUTES = ("/health", "/openapi.json")  # they need no key
METHODS = dict.fromkeys([*ENDPOINTS, "/mcp"], "POST") | dict.fromkeys(OPEN_ROUTES, "GET")
