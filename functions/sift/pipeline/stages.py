"""The stages that one request's results pass through, in order."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from sift.judges.cascade import Cascade
from sift.judges.llm.answers import Answers
from sift.judges.presets.index import Presets
from sift.models.items import Item
from sift.models.keys import LLM_KEY, Keys
from sift.models.outcome import Outcome, gravest
from sift.models.pages import NotRead
from sift.models.results import SearchResult
from sift.models.verdicts import BLOCKED_TIERS, Verdict
from sift.pipeline.check import Check
from sift.pipeline.identify import identify
from sift.pipeline.read import Reading
from sift.pipeline.schedules import Schedule
from sift.pipeline.timetable import DOUBTS_SHARE, Timetable
from sift.retractions.checker import RetractionChecker
from sift.rules.overrides import Overrides
from sift.rules.thorough import MOST_PAGES, worth_reading
from sift.safety.checker import SafetyChecker
from sift.transport.deadline import Deadline, Workers


class Services(Protocol):
    @property
    def safety(self) -> SafetyChecker: ...
    @property
    def retractions(self) -> RetractionChecker: ...
    @property
    def reading(self) -> Reading: ...
    @property
    def judges(self) -> Cascade: ...


@dataclass
class Stages:
    services: Services
    outcome: Outcome
    timetable: Timetable
    schedule: Schedule
    keys: Keys
    overrides: Overrides
    await_presets: Callable[[], Presets]
    verdicts: list[Answers[Verdict]] = field(default_factory=list)  # each round of the LLM's
    rulings: list[Answers[Any]] = field(default_factory=list)
    doubted: list[Item] = field(default_factory=list)  # those read because they were in doubt
    ranked: int = 0

    def assess(self, results: Sequence[SearchResult]) -> None:
        """Adds these to the outcome, each with its verdict and its checks."""
        outcome, request, caller = self.outcome, self.outcome.request, self.timetable.call.caller
        items = identify(results, self.ranked + 1)
        # A second search's results take the places of blocked ones, and are read as those were.
        named = request.pages_to_fetch - sum(item.action != "block" for item in outcome.fetched)
        self.ranked += len(results)
        self.overrides.apply_to_addresses(items, caller)
        items = outcome.without_hidden(items)

        check = Check(self.services.safety, items, self.keys, self.timetable)
        self._read([i for n, i in enumerate(items) if n < named or i.result.html], check)
        outcome.claims = request.check_claims(items)
        await_rulings = self._start_ruling()
        self._judge(items)
        if request.is_thorough and self.services.reading.can_fetch:
            self._settle_doubts(items, check)
        self.overrides.apply_to_tiers(items, caller)
        items = outcome.without_hidden(items)

        # After the judges, because only a scholarly result is worth loading the index for.
        retractions = self.services.retractions.check(items, self.timetable.writes())
        outcome.retraction_check = gravest(outcome.retraction_check, retractions)
        outcome.safety_check = gravest(
            outcome.safety_check if outcome.fetched else None, check.finish()
        )
        outcome.fetched += items
        self.rulings.append(rulings := await_rulings())
        outcome.unjudged_claims = len(rulings.faults) + len(rulings.withheld)

    def gathering(self, share: float = 1) -> Deadline:
        return self.timetable.gathering(bool(self.services.judges.llm), share)

    def _read(self, items: Sequence[Item], check: Check, share: float = 1) -> None:
        caller = self.timetable.call.caller

        def vet(url: str) -> None:
            if check.is_unsafe(url):
                raise NotRead("unsafe")
            if self.overrides.bars(url, caller):
                raise NotRead("refused")

        ends = functools.partial(self.gathering, share)
        self.services.reading.read(items, self.outcome.request, vet, ends, self.schedule)
        self.overrides.apply_to_addresses([i for i in items if i.page and i.page.final_url], caller)

    def _judge(self, items: Sequence[Item]) -> None:
        answers = self.services.judges.judge(
            items,
            self.await_presets(),
            self.keys[LLM_KEY],
            self.timetable.work,
            callers_text=self.outcome.request.callers_text,
        )
        self.verdicts.append(answers)

    def _settle_doubts(self, items: Sequence[Item], check: Check) -> None:
        """If the LLM then fails on a page, its verdict on the snippet stands, or a harsher one."""
        room = MOST_PAGES - len(self.doubted)
        doubted = worth_reading(items, self.outcome.request.safety)[:room]
        self.doubted += doubted
        before = [(item, item.subject, item.decision) for item in doubted]
        self._read(doubted, check, DOUBTS_SHARE)
        if changed := [item for item, subject, _ in before if item.subject is not subject]:
            self._judge(changed)
        for item, subject, decision in before:
            is_no_better = item.decision.lacks_the_llm and item.verdict.tier not in BLOCKED_TIERS
            if (
                is_no_better
                and not decision.lacks_the_llm
                and _site(item.subject) == _site(subject)
            ):
                item.decision = decision

    def _start_ruling(self) -> Callable[[], Answers[Any]]:
        """The LLM decides the claims while it judges their sources, by the same deadline."""
        claims, judges = self.outcome.claims, self.services.judges
        if not (claims and judges.llm):
            return Answers
        work = functools.partial(judges.rule_on, claims, self.keys[LLM_KEY], self.timetable.work)
        return Workers(1).start(work, Deadline.after(0)).future.result


def _site(result: SearchResult) -> str | None:
    return result.address.site if result.address else None
