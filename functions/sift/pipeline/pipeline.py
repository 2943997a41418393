"""The services that requests use, and the course of one request."""

import logging
from dataclasses import dataclass
from typing import Any

from sift.engines.engine import Engine
from sift.errors import ConfigError, Fault
from sift.judges.cascade import Cascade
from sift.judges.llm.answers import Answers
from sift.judges.presets.index import Presets
from sift.models.keys import Keys
from sift.models.outcome import Outcome
from sift.models.requests import Request, SearchRequest
from sift.models.results import Listing
from sift.models.verdicts import Verdict
from sift.observations.observer import Observer
from sift.pipeline.conclude import conclude
from sift.pipeline.read import Reading
from sift.pipeline.schedules import Schedule, all_at_once
from sift.pipeline.stages import Stages
from sift.pipeline.thorough import go_further
from sift.pipeline.timetable import KEYS_SHARE, SEARCH_SHARE, STORE_SHARE, Call, Timetable
from sift.retractions.checker import RetractionChecker
from sift.rules.overrides import Overrides
from sift.safety.checker import SafetyChecker
from sift.stores.overrides import StoredOverrides
from sift.stores.refreshing import Refreshing
from sift.stores.secrets import KeySource
from sift.transport.deadline import Deadline

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pipeline:
    keys: KeySource
    engine: Engine
    safety: SafetyChecker
    retractions: RetractionChecker
    reading: Reading
    overrides: Refreshing[StoredOverrides]
    presets: Refreshing[Presets]
    judges: Cascade
    observer: Observer
    deadline_seconds: float
    search_defaults: dict[str, Any]

    def run(self, request: Request, call: Call | None = None) -> Outcome:
        return self.run_within(
            Timetable(call or Call(), self.deadline_seconds), request, all_at_once
        )

    def run_within(self, timetable: Timetable, request: Request, schedule: Schedule) -> Outcome:
        await_presets = self.presets.start(timetable.share(STORE_SHARE))
        await_overrides = self.overrides.start(timetable.work)
        keys = self.keys.read(timetable.share(KEYS_SHARE))
        if isinstance(request, SearchRequest):
            unset = {k: v for k, v in self.search_defaults.items() if getattr(request, k) is None}
            request = request.model_copy(update=unset)

        listing = request.retrieve(lambda s: self._search(s, keys, timetable.share(SEARCH_SHARE)))
        outcome = Outcome(request, listing, [], engine_calls=listing.calls)
        overrides = Overrides(await_overrides().entries)
        stages = Stages(self, outcome, timetable, schedule, keys, overrides, await_presets)
        stages.assess(listing.results)
        if request.is_thorough:
            go_further(stages, lambda again, ends: self._search(again, keys, ends))
        conclude(outcome, [*stages.verdicts, *stages.rulings])
        self._record(outcome, stages.verdicts, timetable)
        return outcome

    def _search(self, request: SearchRequest, keys: Keys, deadline: Deadline) -> Listing:
        try:
            return self.engine.search(request, keys, deadline)
        except ConfigError:
            self.keys.expire()
            raise

    def _record(
        self, outcome: Outcome, rounds: list[Answers[Verdict]], timetable: Timetable
    ) -> None:
        """Both writes end before the reply, because Lambda freezes once the handler returns."""
        outcome.stats["elapsed_ms"] = timetable.elapsed_ms()
        cache, deadline = self.judges.cache, timetable.writes()
        verdicts = {key: verdict for each in rounds for key, verdict in each.verdicts.items()}
        caching = cache and verdicts and cache.start_write(verdicts, deadline)
        outcome.lost_observations = self.observer.observe(outcome, timetable.call.caller, deadline)
        try:
            if caching:
                caching.result()
        except Fault as fault:
            log.warning("Verdicts could not be cached: %s", fault.explain())
