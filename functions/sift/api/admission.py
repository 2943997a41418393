"""How many searches `sift serve` works on at once. More would make every one late and unjudged."""

import contextlib
import threading
from collections.abc import Iterator

from sift.api.paths import METHODS
from sift.errors import SiftError
from sift.judges.llm.judge import MAX_CALLS_IN_FLIGHT, LlmJudge
from sift.mcp.dispatch import is_tool_call, peek
from sift.transport.deadline import DEFAULT_WORKERS

_ALWAYS_ADMITTED = 16


class Admission:
    def __init__(self, llm: LlmJudge | None) -> None:
        """Admits as many as can have a worker for each of their engine and LLM calls."""
        judged = MAX_CALLS_IN_FLIGHT // llm.concurrency if llm else DEFAULT_WORKERS
        self._places = threading.Semaphore(max(_ALWAYS_ADMITTED, min(judged, DEFAULT_WORKERS)))

    @contextlib.contextmanager
    def admit(self, method: str, path: str, body: bytes) -> Iterator[None]:
        with contextlib.ExitStack() as held:
            if method == "POST" and _runs_the_pipeline(path, body):
                if not self._places.acquire(blocking=False):
                    message = "sift is busy with other requests. Try again shortly."
                    raise SiftError(message, "overloaded", 503, retry_after=1)
                held.callback(self._places.release)
            yield


def _runs_the_pipeline(path: str, body: bytes) -> bool:
    return is_tool_call(peek(body)) if path == "/mcp" else METHODS.get(path) == "POST"
