"""Who decides each result's tier: an override, a preset, the cache, or one of the judges."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sift.judges.embedded.borrowed_names import in_paid_section
from sift.judges.embedded.judge import EmbeddedJudge
from sift.judges.llm.answers import Answers
from sift.judges.llm.cache import VerdictCache, verdict_key
from sift.judges.llm.judge import LlmJudge
from sift.judges.presets.index import Presets
from sift.models.items import Item
from sift.models.verdicts import TRUSTED_TIERS, Decision, Verdict
from sift.publishers.sections import is_lent
from sift.publishers.wording import has_paid_label
from sift.rules.axes import typical_verdict
from sift.rules.cautions import is_unverified
from sift.rules.limits import within_limits
from sift.stores.counters import DailyCap
from sift.transport.deadline import Deadline
from sift.types import CheckedClaim, Signal
from sift.urls.address import parse_url


@dataclass(frozen=True)
class LlmBudget:
    """The daily cap on LLM calls, and the judge that takes over, which is loaded when needed."""

    cap: DailyCap
    stand_in: Callable[[], EmbeddedJudge]

    def decide(self, item: Item, why: str) -> Decision:
        signal = Signal(origin="llm", type=why, match="SIFT_DAILY_LLM_CALLS", weight=0)
        decision = self.stand_in().decide(item.subject)
        return replace(decision, signals=[*decision.signals, signal])


@dataclass(frozen=True)
class Cascade:
    """The judges that are switched on. Each is asked about what those before it left undecided."""

    embedded: EmbeddedJudge | None
    llm: LlmJudge | None
    cache: VerdictCache | None
    budget: LlmBudget | None = None

    def judge(
        self,
        items: Sequence[Item],
        presets: Presets | None,
        api_key: str,
        deadline: Deadline,
        *,
        callers_text: bool,
    ) -> Answers[Verdict]:
        """Gives every item a decision, and returns what came of the LLM's calls."""
        left = _offer(_offer(items, by_override), _refuse_unusable)
        if presets:
            left = _offer(left, lambda item: self._settled(presets.decide(item.subject), item))
        if self.llm:
            return self._judge_with_llm(self.llm, left, api_key, deadline, callers_text)
        embedded = self.embedded
        assert embedded
        _offer(left, lambda item: embedded.decide(item.subject))
        return Answers()

    def rule_on(
        self, claims: Sequence[CheckedClaim], api_key: str, deadline: Deadline
    ) -> Answers[Any]:
        """Has the LLM, if there is one, decide the claims that have evidence."""
        if not (self.llm and claims):
            return Answers()
        from sift.judges.llm.claims import rule_on

        return rule_on(
            claims, self.llm, api_key, deadline, self.budget.cap if self.budget else None
        )

    def _judge_with_llm(
        self, llm: LlmJudge, left: list[Item], api_key: str, deadline: Deadline, callers_text: bool
    ) -> Answers[Verdict]:
        def key(item: Item) -> str:
            return verdict_key(llm, item.subject, callers_text)

        if self.cache and left:
            cached = self.cache.read([key(item) for item in left], deadline)
            left = _offer(left, lambda item: _from_llm(llm, cached.get(key(item)), cached=True))
        if embedded := self.embedded:
            left = _offer(
                left, lambda item: self._settled(embedded.decide_if_sure(item.subject), item)
            )
        cap = self.budget.cap if self.budget else None
        answers = llm.ask({key(item): item.subject for item in left}, api_key, deadline, cap)
        left = _offer(left, lambda item: _from_llm(llm, answers.verdicts.get(key(item))))

        def stand_in(item: Item) -> Decision:
            if self.budget and (why := answers.withheld.get(key(item))):
                return self.budget.decide(item, why)
            return self._without_llm(item, answers.why_missing(key(item)))

        _offer(left, stand_in)
        return answers

    def _settled(self, decision: Decision | None, item: Item) -> Decision | None:
        """The decision, or None so that the LLM checks a trusted tier from an unverified host."""
        in_doubt = decision and is_unverified(decision, item.subject.address)
        return None if in_doubt and self.llm and self.embedded else decision

    def _without_llm(self, item: Item, how: str) -> Decision:
        """The decision after a failed LLM call: the embedded judge's if it is on, or `unknown`."""
        failure = Signal(origin="llm", type="failure", match=how, weight=0)
        if not self.embedded:
            return _fallback(f"Classification failed: {how}", failure)
        decision = self.embedded.decide(item.subject)
        return replace(decision, signals=[*decision.signals, failure])


def _offer(items: Sequence[Item], judge: Callable[[Item], Decision | None]) -> list[Item]:
    """Records the judge's decisions, and returns the items on which it gave none."""
    left = []
    for item in items:
        if decision := judge(item):
            item.decision = within_limits(decision, item.subject)
        else:
            left.append(item)
    return left


def by_override(item: Item) -> Decision | None:
    """The operator's tier is for the site's own pages, unless it names a lent part outright."""
    if not (override := item.override) or not (tier := override.tier):
        return None
    verdict = typical_verdict(tier, 1, "The operator chose this tier")
    address, named = item.subject.address, parse_url(f"https://{override.subject}/page")
    if tier not in TRUSTED_TIERS or not (address and named):
        return Decision(verdict, "override", [], by_operator=True)
    is_press = tier == "independent_editorial"
    is_paid = in_paid_section(address, is_press) and not in_paid_section(named, is_press)
    is_paid = is_paid or has_paid_label(item.subject.title)
    is_own = not is_lent(address, tier) or is_lent(named, tier)
    return Decision(verdict, "override", [], is_paid, by_operator=is_own or is_paid)


def _refuse_unusable(item: Item) -> Decision | None:
    if item.subject.address:
        return None
    if item.link.is_hidden:
        return _fallback("A redirect or short link whose target is not known")
    return _fallback("Classification failed: no usable http or https URL")


def _from_llm(llm: LlmJudge, verdict: Verdict | None, cached: bool = False) -> Decision | None:
    if verdict is None:
        return None
    signal = Signal(
        origin="llm",
        type="cached_verdict" if cached else "verdict",
        match=f"{llm.backend.model}, prompt {llm.prompt.version}",
        weight=verdict.confidence,
    )
    return Decision(verdict, "cache" if cached else "llm", [signal])


def _fallback(reason: str, *signals: Signal) -> Decision:
    return Decision(typical_verdict("unknown", 0, reason), "fallback", list(signals))
