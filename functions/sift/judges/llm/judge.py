"""Asking an LLM about many results at once, inside a deadline."""

import functools
import logging
from collections import deque
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass, field

from sift.errors import Fault, Timeout
from sift.judges.llm.prompt import Backend, Completion, Prompt, read_verdict, user_message
from sift.models.results import Result
from sift.models.verdicts import Verdict
from sift.transport.deadline import Deadline, Task, Workers, retry_once

FAILED_SEARCHES_BEFORE_PROBING = 3

log = logging.getLogger(__name__)


@dataclass
class Answers:
    """What came of the calls, by the caller's key. A result with no entry was never sent."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    faults: dict[str, Fault] = field(default_factory=dict)
    input_tokens: int = 0
    output_tokens: int = 0
    stopped_by: str = "out of time"

    @property
    def timeouts(self) -> int:
        return sum(isinstance(fault, Timeout) for fault in self.faults.values())

    @property
    def calls(self) -> int:
        return len(self.verdicts) + len(self.faults)

    def why_missing(self, key: str) -> str:
        return str(self.faults.get(key, f"not sent, {self.stopped_by}"))

    def record(self, key: str, task: Task[Completion]) -> None:
        try:
            completion = task.result()
            self.input_tokens += completion.input_tokens
            self.output_tokens += completion.output_tokens
            self.verdicts[key] = read_verdict(completion.answer)
        except Fault as fault:
            self.faults[key] = fault


class LlmJudge:
    def __init__(self, backend: Backend, prompt: Prompt, concurrency: int, timeout: float) -> None:
        self.backend = backend
        self.prompt = prompt
        self.concurrency = concurrency
        self.timeout = timeout
        self._workers = Workers(512)
        self._failed_searches = 0

    def ask(self, results: Mapping[str, Result], api_key: str, deadline: Deadline) -> Answers:
        answers, queue = Answers(), deque(results.items())
        if queue and self._failed_searches >= FAILED_SEARCHES_BEFORE_PROBING:
            # Each search probes with a later result, so one that the model refuses blocks no other.
            probe = queue[(self._failed_searches - FAILED_SEARCHES_BEFORE_PROBING) % len(queue)]
            queue.remove(probe)
            self._send(deque([probe]), api_key, deadline, answers, retry=False)
            if answers.faults:
                answers.stopped_by = "the judge is down"
                queue.clear()
        self._send(queue, api_key, deadline, answers, retry=True)
        if answers.verdicts:
            self._failed_searches = 0
        elif answers.faults:
            self._failed_searches += 1
        if fault := next(iter(answers.faults.values()), None):
            log.warning("%d judge calls failed. First: %s", len(answers.faults), fault.explain())
        return answers

    def _send(
        self,
        queue: deque[tuple[str, Result]],
        api_key: str,
        deadline: Deadline,
        answers: Answers,
        retry: bool,
    ) -> None:
        """Keeps up to `concurrency` calls in flight, in rank order. A straggler is left behind."""
        flying: dict[str, Task[Completion]] = {}
        while True:
            while queue and len(flying) < self.concurrency and deadline.remaining:
                key, result = queue.popleft()
                flying[key] = self._start(result, api_key, deadline.within(self.timeout), retry)
            if not flying:
                return
            soonest = min(task.deadline.remaining for task in flying.values())
            wait([task.future for task in flying.values()], soonest, FIRST_COMPLETED)
            for key in [
                k for k, t in flying.items() if t.future.done() or not t.deadline.remaining
            ]:
                answers.record(key, flying.pop(key))
                if key in answers.faults and answers.faults[key].misconfigured:
                    answers.stopped_by = "the judge is misconfigured"
                    queue.clear()

    def _start(
        self, result: Result, api_key: str, limit: Deadline, retry: bool
    ) -> Task[Completion]:
        message = user_message(result)
        call = functools.partial(self.backend.complete, self.prompt.text, message, api_key, limit)
        return self._workers.start(lambda: retry_once(call, limit) if retry else call(), limit)
