"""Asking an LLM about many results at once, inside a deadline."""

import functools
import logging
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field

from sift.errors import Fault, Timeout
from sift.judges.llm.backend import Backend, Completion, Question
from sift.judges.llm.prompt import (
    VERDICT_FORM,
    Prompt,
    read_verdict,
    user_message,
    without_quotation,
)
from sift.judges.llm.refusals import HARMLESS, TextRefused, may_be_about_the_text, names_a_filter
from sift.models.results import SearchResult
from sift.models.verdicts import Verdict
from sift.stores.counters import DailyCap
from sift.transport.deadline import Deadline, Task, Workers, first_to_end, retry_once

FAILED_SEARCHES_BEFORE_PROBING = 3
MAX_CALLS_IN_FLIGHT = 512

log = logging.getLogger(__name__)


@dataclass
class Answers:
    """What came of the calls, by the caller's key. A result with no entry was never sent."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    faults: dict[str, Fault] = field(default_factory=dict)
    # The results that the daily cap kept back, each with its type of signal.
    withheld: dict[str, str] = field(default_factory=dict)
    input_tokens: int = 0
    output_tokens: int = 0
    stopped_by: str = "out of time"
    misconfiguration: Fault | None = None
    accepts_some_text: bool = False

    @property
    def timeouts(self) -> int:
        return sum(isinstance(fault, Timeout) for fault in self.faults.values())

    @property
    def calls(self) -> int:
        return len(self.verdicts) + len(self.faults)

    @property
    def judge_failed(self) -> bool:
        return any(not isinstance(fault, TextRefused) for fault in self.faults.values())

    @property
    def in_doubt(self) -> list[str]:
        """The results whose refusal may be the fault of their text, or of the settings."""
        return [key for key, fault in self.faults.items() if may_be_about_the_text(fault)]

    def why_missing(self, key: str) -> str:
        return str(self.faults.get(key, f"not sent, {self.stopped_by}"))

    def record(self, key: str, task: Task[Completion]) -> None:
        try:
            self.verdicts[key] = read_verdict(self._read(task))
        except Fault as fault:
            self.faults[key] = fault = (
                TextRefused(fault.explain()) if names_a_filter(fault) else fault
            )
            if fault.misconfigured and not may_be_about_the_text(fault):
                self._blame_the_settings(fault)
        if self.accepts_some_text:
            self._blame_the_texts()

    def record_harmless(self, task: Task[Completion]) -> None:
        try:
            self._read(task)
        except Fault as fault:
            if fault.misconfigured or may_be_about_the_text(fault):
                self._blame_the_settings(fault)
                return
        self._blame_the_texts()

    def _read(self, task: Task[Completion]) -> Completion:
        completion = task.result()
        self.accepts_some_text = True
        self.input_tokens += completion.input_tokens
        self.output_tokens += completion.output_tokens
        if completion.refused:
            raise TextRefused("the reply was withheld")
        return completion

    def _blame_the_texts(self) -> None:
        for key in self.in_doubt:
            self.faults[key] = TextRefused(self.faults[key].explain())

    def _blame_the_settings(self, fault: Fault) -> None:
        self.misconfiguration, self.stopped_by = fault, "the judge is misconfigured"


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
    ) -> Answers:
        answers, queue = Answers(), deque(results.items())
        if queue and self._failed_searches >= FAILED_SEARCHES_BEFORE_PROBING:
            # The judge seems down: try one result first, a new one each time in case it is bad.
            probe = queue[(self._failed_searches - FAILED_SEARCHES_BEFORE_PROBING) % len(queue)]
            queue.remove(probe)
            granted = _granted(deque([probe]), cap, deadline, answers)
            self._send(granted, api_key, deadline, answers, retry=False)
            if answers.judge_failed:
                answers.stopped_by = "the judge is down"
                queue.clear()
        self._send(_granted(queue, cap, deadline, answers), api_key, deadline, answers, retry=True)
        for key, verdict in answers.verdicts.items():
            answers.verdicts[key] = without_quotation(verdict, results[key])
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

    def _send(
        self,
        queue: deque[tuple[str, SearchResult]],
        api_key: str,
        deadline: Deadline,
        answers: Answers,
        retry: bool,
    ) -> None:
        """Keeps up to `concurrency` calls in flight, in rank order. A straggler is left behind."""
        flying: dict[str, Task[Completion]] = {}
        while True:
            if answers.in_doubt and not (flying or answers.misconfiguration) and deadline.remaining:
                answers.record_harmless(self._start(HARMLESS, api_key, deadline, retry))
            held = answers.misconfiguration or answers.in_doubt
            while queue and not held and len(flying) < self.concurrency and deadline.remaining:
                key, result = queue.popleft()
                flying[key] = self._start(result, api_key, deadline, retry)
            if not flying:
                return
            for key in first_to_end(flying):
                answers.record(key, flying.pop(key))

    def _start(
        self, result: SearchResult, api_key: str, deadline: Deadline, retry: bool
    ) -> Task[Completion]:
        question = Question(self.prompt.text_for(result), user_message(result), VERDICT_FORM)
        limit = deadline.within(self.timeout)
        call = functools.partial(self.backend.complete, question, api_key, limit)
        return self._workers.start(lambda: retry_once(call, limit) if retry else call(), limit)


def _granted(
    queue: deque[tuple[str, SearchResult]],
    cap: DailyCap | None,
    deadline: Deadline,
    answers: Answers,
) -> deque[tuple[str, SearchResult]]:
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
