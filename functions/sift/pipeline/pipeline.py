"""The stages of a request, in order."""

import functools
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sift.engines.engine import Engine
from sift.errors import ConfigError, Fault
from sift.judges.cascade import Cascade
from sift.judges.llm.answers import Answers
from sift.judges.presets.index import Presets
from sift.models.keys import LLM_KEY, Keys
from sift.models.outcome import Outcome
from sift.models.pages import NotRead
from sift.models.requests import Request, SearchRequest
from sift.models.results import Listing
from sift.models.verdicts import Verdict
from sift.observations.observer import Observer
from sift.pipeline.check import Check
from sift.pipeline.conclude import conclude
from sift.pipeline.identify import identify
from sift.pipeline.read import Reading
from sift.pipeline.schedules import Schedule, all_at_once
from sift.pipeline.timetable import KEYS_SHARE, SEARCH_SHARE, STORE_SHARE, Call, Timetable
from sift.retractions.checker import RetractionChecker
from sift.rules.overrides import Overrides
from sift.safety.checker import SafetyChecker
from sift.stores.overrides import StoredOverrides
from sift.stores.refreshing import Refreshing
from sift.stores.secrets import KeySource
from sift.transport.deadline import Deadline, Workers
from sift.types import CheckedClaim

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
        call = timetable.call
        await_presets = self.presets.start(timetable.share(STORE_SHARE))
        await_overrides = self.overrides.start(timetable.work)
        keys = self.keys.read(timetable.share(KEYS_SHARE))

        listing = request.retrieve(lambda search: self._search(search, keys, timetable))
        overrides = Overrides(await_overrides().entries)
        outcome = Outcome(request, listing, identify(listing.results))
        overrides.apply_to_addresses(outcome.fetched, call.caller)
        outcome.drop_hidden()

        check = Check(self.safety, outcome.fetched, keys, timetable)

        def vet(url: str) -> None:
            if check.is_unsafe(url):
                raise NotRead("unsafe")
            if overrides.bars(url, call.caller):
                raise NotRead("refused")

        reading_ends = functools.partial(timetable.reading, llm_follows=bool(self.judges.llm))
        self.reading.read(outcome.fetched, request, vet, reading_ends, schedule)
        moved = [item for item in outcome.fetched if item.page and item.page.final_url]
        overrides.apply_to_addresses(moved, call.caller)

        outcome.claims = request.check_claims(outcome.fetched)
        await_rulings = self._start_ruling(outcome.claims, keys, timetable)
        answers = self.judges.judge(
            outcome.fetched,
            await_presets(),
            keys[LLM_KEY],
            timetable.work,
            callers_text=request.callers_text,
        )
        overrides.apply_to_tiers(outcome.fetched, call.caller)
        outcome.drop_hidden()
        # After the judges, because only a scholarly result is worth loading the index for.
        outcome.retraction_check = self.retractions.check(outcome.fetched, timetable.writes())
        outcome.safety_check = check.finish()

        conclude(outcome, [answers, await_rulings()])
        self._record(outcome, answers, call.caller, timetable)
        return outcome

    def _start_ruling(
        self, claims: list[CheckedClaim], keys: Keys, timetable: Timetable
    ) -> Callable[[], Answers[Any]]:
        """The LLM decides the claims while it judges their sources, by the same deadline."""
        if not (claims and self.judges.llm):
            return Answers
        work = functools.partial(self.judges.rule_on, claims, keys[LLM_KEY], timetable.work)
        return Workers(1).start(work, Deadline.after(0)).future.result

    def _search(self, request: SearchRequest, keys: Keys, timetable: Timetable) -> Listing:
        unset = {k: v for k, v in self.search_defaults.items() if getattr(request, k) is None}
        request = request.model_copy(update=unset)
        try:
            return self.engine.search(request, keys, timetable.share(SEARCH_SHARE))
        except ConfigError:
            self.keys.expire()
            raise

    def _record(
        self, outcome: Outcome, answers: Answers[Verdict], caller: str, timetable: Timetable
    ) -> None:
        """Both writes end before the reply, because Lambda freezes once the handler returns."""
        outcome.stats["elapsed_ms"] = timetable.elapsed_ms()
        cache, deadline = self.judges.cache, timetable.writes()
        caching = cache and answers.verdicts and cache.start_write(answers.verdicts, deadline)
        outcome.lost_observations = self.observer.observe(outcome, caller, deadline)
        try:
            if caching:
                caching.result()
        except Fault as fault:
            log.warning("Verdicts could not be cached: %s", fault.explain())
