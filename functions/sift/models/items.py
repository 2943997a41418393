"""The object that carries one result down the pipeline."""

from dataclasses import dataclass, field

from sift.models.results import Result
from sift.models.safety import SafetyFlag
from sift.models.verdicts import Action, Decision, QualityVector, Signal, Verdict


@dataclass
class Item:
    """Each stage fills in its own fields, on the request's thread and never on a worker's."""

    rank: int
    result: Result
    flag: SafetyFlag | None = None  # check
    decision: Decision = field(init=False)  # judge
    weight: float = field(init=False)  # conclude
    action: Action = field(init=False)  # conclude
    text: str = ""  # conclude

    @property
    def verdict(self) -> Verdict:
        return self.decision.verdict

    @property
    def signals(self) -> list[Signal]:
        if not self.flag:
            return self.decision.signals
        hit = Signal(origin="safety", type=self.flag.source, match=self.flag.threat, weight=1)
        return [*self.decision.signals, hit]

    @property
    def vector(self) -> QualityVector:
        return QualityVector(
            **vars(self.verdict),
            schema_version="1.0",
            authoritative_weight=self.weight,
            signals=self.signals,
        )
