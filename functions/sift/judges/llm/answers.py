"""What came of a round of calls to the LLM, and whose fault each failure was."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from sift.errors import Fault, Timeout
from sift.judges.llm.backend import Completion
from sift.judges.llm.refusals import TextRefused, may_be_about_the_text, names_a_filter
from sift.transport.deadline import Task

T = TypeVar("T")


@dataclass
class Answers(Generic[T]):
    """What came of the calls, by the caller's key. A question with no entry was never sent."""

    verdicts: dict[str, T] = field(default_factory=dict)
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

    def record(self, key: str, task: Task[Completion], read: Callable[[Completion], T]) -> None:
        try:
            self.verdicts[key] = read(self._read(task))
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
