"""What the routes, the gateway, OpenAPI, MCP and the clients need to know of an operation."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from sift.models.outcome import Outcome
from sift.models.requests import Request
from sift.operations.reply import reply_to
from sift.types import Reply


class Tool(NamedTuple):
    """An operation as MCP offers it. Every conversation pays for these words, so they are few."""

    name: str
    title: str
    description: str
    max_items: Mapping[str, int] = {}  # for lists that a model must keep shorter than a program
    needs_text: bool = False  # then a `max_characters` of 0 is a placeholder, and is ignored
    outlines_reply: bool = True  # False where the other tools have shown the same fields


class Operation(NamedTuple):
    request: type[Request]
    summary: str
    tool: Tool
    reply: Any = Reply  # a TypedDict from `sift.types`
    render: Callable[[Outcome], Mapping[str, Any]] = reply_to

    @property
    def name(self) -> str:
        return self.request.operation
