"""Asking an LLM about many results at once, inside a deadline."""

import functools
import logging
from collections import deque
from collections.abc import Callable, Mapping
from typing import TypeVar

from sift.errors import Fault
from sift.judges.llm.answers import Answers
from sift.judges.llm.backend import Backend, Completion, Question
from sift.judges.llm.prompt import (
    VERDICT_FORM,
    Prompt,
    read_verdict,
    user_message,
    without_quotation,
)
from sift.judges.llm.refusals import HARMLESS
from sift.models.results import SearchResult
from sift.models.verdicts import Verdict
from sift.stores.counters import DailyCap
from sift.transport.deadline import Deadline, Task, Workers, await_any, retry_once

FAILED_SEARCHES_BEFORE_PROBING = 3
MAX_CALLS_IN_FLIGHT = 512

T = TypeVar("T")

log = logging.getLogger(__name__)


class LlmJudge:
    def __init__(self, backend: Backend, prompt: Prompt, concurrency: int, timeout: float) -> None:
        self.backend = backend
        self.prompt = prompt
        self.concurrency = concurrency
        self.timeout = timeout
        self._workers = Workers(MAX_CALLS_IN_FLIGHT)
        self._failed_searches = 0

    def ask(
        self,
        results: Mapping[str, SearchResult],
        api_key: str,
        deadline: Deadline,
        cap: DailyCap | None = None,
    ) -> Answers[Verdict]:
        """Asks for each result's tier."""
        questions = {key: self._question(result) for key, result in results.items()}
        answers = self.ask_each(questions, read_verdict, api_key, deadline, cap)
        for key, verdict in answers.verdicts.items():
            answers.verdicts[key] = without_quotation(verdict, results[key])
        return answers

    def ask_each(
        self,
        questions: Mapping[str, Question],
        read: Callable[[Completion], T],
        api_key: str,
        deadline: Deadline,
        cap: DailyCap | None,
    ) -> Answers[T]:
        answers: Answers[T] = Answers()
        queue = deque(questions.items())
        if queue and self._failed_searches >= FAILED_SEARCHES_BEFORE_PROBING:
            # The judge seems down: try one question first, a new one each time in case it is bad.
            probe = queue[(self._failed_searches - FAILED_SEARCHES_BEFORE_PROBING) % len(queue)]
            queue.remove(probe)
            granted = _granted(deque([probe]), cap, deadline, answers)
            self._send(granted, read, api_key, deadline, answers, retry=False)
            if answers.judge_failed:
                answers.stopped_by = "the judge is down"
                queue.clear()
        granted = _granted(queue, cap, deadline, answers)
        self._send(granted, read, api_key, deadline, answers, retry=True)
        if deadline.cancelled:  # calls that were cut short say nothing of the judge's health
            answers.stopped_by = "the request was cancelled"
            return answers
        if answers.verdicts:
            self._failed_searches = 0
        elif answers.judge_failed:
            self._failed_searches += 1
        if fault := next(iter(answers.faults.values()), None):
            log.warning("%d judge calls failed. First: %s", len(answers.faults), fault.explain())
        return answers

    def _question(self, result: SearchResult) -> Question:
        return Question(self.prompt.text_for(result), user_message(result), VERDICT_FORM)

    def _send(
        self,
        queue: deque[tuple[str, Question]],
        read: Callable[[Completion], T],
        api_key: str,
        deadline: Deadline,
        answers: Answers[T],
        retry: bool,
    ) -> None:
        """Keeps up to `concurrency` calls in flight, in rank order. A straggler is left behind."""
        flying: dict[str, Task[Completion]] = {}
        while True:
            if answers.in_doubt and not (flying or answers.misconfiguration) and deadline.remaining:
                harmless = self._question(HARMLESS)
                answers.record_harmless(self._start(harmless, api_key, deadline, retry))
            held = answers.misconfiguration or answers.in_doubt
            while queue and not held and len(flying) < self.concurrency and deadline.remaining:
                key, question = queue.popleft()
                flying[key] = self._start(question, api_key, deadline, retry)
            if not flying:
                return
            await_any(list(flying.values()))
            for key in [key for key, task in flying.items() if task.has_ended]:
                answers.record(key, flying.pop(key), read)

    def _start(
        self, question: Question, api_key: str, deadline: Deadline, retry: bool
    ) -> Task[Completion]:
        limit = deadline.within(self.timeout)
        call = functools.partial(self.backend.complete, question, api_key, limit)
        return self._workers.start(lambda: retry_once(call, limit) if retry else call(), limit)


def _granted(
    queue: deque[tuple[str, Question]],
    cap: DailyCap | None,
    deadline: Deadline,
    answers: Answers[T],
) -> deque[tuple[str, Question]]:
    """The first results of the queue, as many as today's cap still has calls for."""
    if not (cap and queue and deadline.remaining):
        return queue
    try:
        granted, why = cap.reserve(len(queue), deadline), "budget_spent"
    except Fault as fault:
        if deadline.cancelled:
            return deque()
        log.warning("LLM calls could not be counted: %s", fault.explain())
        granted, why = 0, "budget_unavailable"
    wanted = list(queue)
    answers.withheld |= {key: why for key, _ in wanted[granted:]}
    return deque(wanted[:granted])
