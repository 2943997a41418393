"""The stages of a request, in order."""

import logging
from dataclasses import dataclass
from typing import Any

from sift.checks.retractions.checker import RetractionChecker
from sift.checks.safety.checker import SafetyChecker
from sift.engines.engine import Engine
from sift.errors import ConfigError, Fault
from sift.judges.cascade import Cascade
from sift.judges.llm.judge import Answers
from sift.judges.presets.source import PresetSource
from sift.models.keys import LLM_KEY, Keys
from sift.models.outcome import Outcome
from sift.models.requests import Request, SearchRequest
from sift.models.results import Listing
from sift.observations.observer import Observer
from sift.pipeline.budget import KEYS_SHARE, SEARCH_SHARE, STORE_SHARE, Budget, Call
from sift.pipeline.check import Check
from sift.pipeline.conclude import conclude
from sift.pipeline.identify import identify
from sift.pipeline.read import Reading
from sift.stores.secrets import KeySource

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pipeline:
    keys: KeySource
    engine: Engine
    safety: SafetyChecker
    retractions: RetractionChecker
    reading: Reading
    presets: PresetSource
    judges: Cascade
    observer: Observer
    deadline_seconds: float
    search_defaults: dict[str, Any]

    def run(self, request: Request, call: Call | None = None) -> Outcome:
        call = call or Call()
        budget = Budget(call, self.deadline_seconds)
        await_presets = self.presets.start(budget.share(STORE_SHARE))
        keys = self.keys.read(budget.share(KEYS_SHARE))

        listing = request.retrieve(lambda search: self._search(search, keys, budget))
        items = identify(listing.results)
        check = Check(self.safety, items, keys, budget)
        self.reading.read(items, request, check.is_unsafe, budget.reading(bool(self.judges.llm)))
        answers = self.judges.judge(
            items, await_presets(), keys[LLM_KEY], budget.work, callers_text=request.callers_text
        )
        # After the judges, because only a scholarly result is worth loading the index for.
        retractions = self.retractions.check(items, budget.writes())
        outcome = conclude(request, listing, items, check.finish(), retractions, answers)
        self._record(outcome, answers, call.caller, budget)
        return outcome

    def _search(self, request: SearchRequest, keys: Keys, budget: Budget) -> Listing:
        unset = {k: v for k, v in self.search_defaults.items() if getattr(request, k) is None}
        request = request.model_copy(update=unset)
        try:
            return self.engine.search(request, keys, budget.share(SEARCH_SHARE))
        except ConfigError:
            self.keys.expire()
            raise

    def _record(self, outcome: Outcome, answers: Answers, caller: str, budget: Budget) -> None:
        """Both writes end before the reply, because Lambda freezes once the handler returns."""
        outcome.stats.elapsed_ms = budget.elapsed_ms()
        cache, deadline = self.judges.cache, budget.writes()
        caching = cache and answers.verdicts and cache.start_write(answers.verdicts, deadline)
        outcome.lost_observations = self.observer.observe(outcome, caller, deadline)
        try:
            if caching:
                caching.result()
        except Fault as fault:
            log.warning("Verdicts could not be cached: %s", fault.explain())
