"""How one deadline is shared among the stages."""

import threading
import time
from dataclasses import dataclass, field

from sift.transport.deadline import Deadline

# The most that each stage may take, as a share of the deadline.
KEYS_SHARE = 0.15
SEARCH_SHARE = 0.7
SAFETY_SHARE = 0.4
DOUBTS_SHARE = 0.3  # so that a page which hangs leaves time to search again
STORE_SHARE = 0.15
WRITE_SHARE = 0.25
_KEPT_FOR_LLM = 0.3
_KEPT_FOR_EMBEDDED = 0.05
# Judging, and then writing, must be over when this share of the deadline has passed.
WORK_ENDS = 0.9
REPLY_ENDS = 0.97


@dataclass(frozen=True)
class Call:
    """Who asks, when they did, how long the platform will wait, and whether they gave up."""

    caller: str = "local"
    started: float = field(default_factory=time.monotonic)
    seconds_allowed: float = float("inf")
    cancel: threading.Event | None = None


class Timetable:
    def __init__(self, call: Call, deadline_seconds: float) -> None:
        self.call = call
        self._seconds = min(deadline_seconds, call.seconds_allowed)

    @property
    def work(self) -> Deadline:
        return Deadline(self._counts_from() + WORK_ENDS * self._seconds, self.call.cancel)

    def share(self, share: float) -> Deadline:
        """The deadline of a stage that starts now."""
        return self.work.within(share * self._seconds)

    def gathering(self, llm_follows: bool, share: float = 1) -> Deadline:
        """Reading, and searching again, stop early enough for what they find to be judged."""
        kept_back = _KEPT_FOR_LLM if llm_follows else _KEPT_FOR_EMBEDDED
        left = self.work.remaining - min(kept_back * self._seconds, self.work.remaining / 2)
        return self.work.within(min(left, share * self._seconds))

    def writes(self) -> Deadline:
        """The deadline for writing. It ignores cancellation, to keep verdicts already paid for."""
        reply = Deadline(self._counts_from() + REPLY_ENDS * self._seconds)
        return reply.within(WRITE_SHARE * self._seconds)

    def elapsed_ms(self) -> int:
        return round(1000 * (time.monotonic() - self.call.started))

    def _counts_from(self) -> float:
        return self.call.started


class RollingTimetable(Timetable):
    """For a long list, which no one deadline could hold: each wait has the whole of one."""

    def _counts_from(self) -> float:
        return time.monotonic()
