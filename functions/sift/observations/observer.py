"""Writing each search to the sinks. A sink's failure is logged, and does not fail the search."""

import contextlib
import functools
import json
import logging
from collections.abc import Sequence

from sift.errors import Fault
from sift.models.outcome import Outcome
from sift.observations.records import Provenance, to_records
from sift.observations.sinks import Sink
from sift.transport.deadline import Deadline, Workers

log = logging.getLogger(__name__)


class Observer:
    def __init__(self, sinks: Sequence[Sink], provenance: Provenance, keep_text: bool) -> None:
        self._sinks = [(sink, Workers()) for sink in sinks]
        self.provenance = provenance
        self._keep_text = keep_text

    def observe(self, outcome: Outcome, caller: str, deadline: Deadline) -> int:
        """Returns how many records were lost."""
        if not self._sinks:
            return 0
        records = to_records(outcome, caller, self.provenance, self._keep_text)
        lines = [json.dumps(r, separators=(",", ":")).encode() + b"\n" for r in records]
        tasks = [
            (sink, workers.start(functools.partial(_write, sink, lines, deadline), deadline))
            for sink, workers in self._sinks
        ]
        lost = 0
        for sink, task in tasks:
            try:
                task.result()
            except Fault as fault:
                lost += len(records)
                log.error(
                    "Observations were not written to the %s: %s",
                    sink.name,
                    fault.explain(),
                    extra={"lost_observations": records},
                )
        return lost


def _write(sink: Sink, lines: list[bytes], deadline: Deadline) -> None:
    # The first try gets half of the time, so that a hang still leaves room for the second.
    with contextlib.suppress(Fault):
        return sink.write(lines, deadline.within(deadline.remaining / 2))
    return sink.write(lines, deadline)
