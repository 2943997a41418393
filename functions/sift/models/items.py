"""The object that carries one result down the pipeline."""

from dataclasses import dataclass, field
from typing import Any, Literal, cast

from sift.models.overrides import Override
from sift.models.pages import Content
from sift.models.results import SearchResult
from sift.models.verdicts import PREPRINT, TRUSTED_TIERS, Decision, Verdict
from sift.types import Action, CautionCode, PageStatus, QualityVector, SafetyFlag, Signal
from sift.urls.links import Link

Notice = Literal["retracted", "concern"]


@dataclass(frozen=True)
class ReadAttempt:
    """What came of trying to read a result. `text` is the part of it that the request asked for."""

    status: PageStatus
    final_url: str | None = None  # only after a redirect
    content: Content | None = None
    text: str = field(default="", repr=False)
    next_offset: int | None = None
    seen: Any = field(default=None, repr=False)  # whatever else the request took from the page


@dataclass
class Item:
    """Each field's comment names the stage that sets it, always on the request's own thread."""

    rank: int
    result: SearchResult  # as it was given, and as it is returned
    subject: SearchResult = field(init=False)  # what is judged: the link's target, and its page
    link: Link = field(init=False)  # identify, and again after a redirect
    target_url: str | None = None  # identify
    flag: SafetyFlag | None = None  # check
    missed_a_check: bool = False  # check
    quoted: list[str] = field(default_factory=list, repr=False)  # check claims: its evidence
    notice: Notice | None = None  # check
    page: ReadAttempt | None = None  # read
    override: Override | None = None  # identify, and again as more is known
    decision: Decision = field(init=False)  # judge
    cautions: list[CautionCode] = field(default_factory=list)  # conclude, like those below
    weight: float = field(init=False)
    action: Action = field(init=False)
    text: str = field(default="", repr=False)
    prints: Any = field(default=None, repr=False)  # of its wording, by which copies are found
    story: int | None = None  # the rank of the first result that carries the same one
    copy_of: str | None = None  # the URL of the first such result that is returned

    def __post_init__(self) -> None:
        self.subject, self.link = self.result, Link((self.result.url,))

    @property
    def is_barred(self) -> bool:
        """Whether the operator blocks its site, so that its page is not for the caller to read."""
        return bool(self.override and self.override.bars_the_site)

    @property
    def is_hidden(self) -> bool:
        return bool(self.override and self.override.action == "hide")

    @property
    def leads_to(self) -> str | None:
        """Where the link or its redirects lead, if that is somewhere else."""
        return (self.page and self.page.final_url) or self.target_url

    @property
    def is_dependable(self) -> bool:
        is_strong = self.verdict.tier in TRUSTED_TIERS or self.verdict.is_documentation
        return is_strong and self.action == "keep"

    @property
    def is_preprint(self) -> bool:
        return self.verdict.reason == PREPRINT

    @property
    def verdict(self) -> Verdict:
        return self.decision.verdict

    @property
    def signals(self) -> list[Signal]:
        signals = list(self.decision.signals)
        if content := self.subject.content:
            signals += [
                Signal(origin="page", type=kind, match=phrase, weight=1)
                for kind, phrase in content.evidence.observations()
            ]
        if flag := self.flag:
            signals.append(
                Signal(origin="safety", type=flag["source"], match=flag["threat"], weight=1)
            )
        return signals

    @property
    def vector(self) -> QualityVector:
        rest = {"schema_version": "1.0", "authoritative_weight": self.weight}
        return cast(QualityVector, vars(self.verdict) | rest | {"signals": self.signals})
