"""Powertools' resolver, made safe for the threads of `sift serve`."""

import json
import threading
from typing import Any

from aws_lambda_powertools.event_handler import APIGatewayRestResolver, Response
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEvent

from sift.inputs.documents import load_json
from sift.pipeline.timetable import Call


class Resolver(APIGatewayRestResolver):
    """Powertools keeps the current event on the class. Here it is kept for each thread."""

    def __init__(self) -> None:
        self._local = threading.local()
        super().__init__(enable_validation=True, json_body_deserializer=self._read_body)

    def answer(self, event: dict[str, Any], context: Any, call: Call) -> dict[str, Any]:
        self._local.event = APIGatewayProxyEvent(event, self._read_body)
        self.context = {"call": call}
        return self.resolve(event, context)

    @property
    def call(self) -> Call:
        call: Call = self.context["call"]
        return call

    @property
    def current_event(self) -> Any:  # type: ignore[override]
        return self._local.event

    @property
    def context(self) -> dict[str, Any]:
        context: dict[str, Any] = self._local.context
        return context

    @context.setter
    def context(self, value: dict[str, Any]) -> None:
        self._local.context = value

    @staticmethod
    def _read_body(body: Any) -> Any:
        return load_json(body, "The request")


def json_response(status: int, body: Any, **headers: str) -> Response[str]:
    # UTF-8 costs an agent fewer tokens than \u escapes. A lone surrogate has to stay an escape.
    text = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
    text = text.encode(errors="backslashreplace").decode()
    return Response(status, "application/json", text, headers=headers)
