"""The types of the arguments and replies. A reply is a plain dict at run time.

The OpenAPI document and the MCP tools' schemas are made from these, docstrings included.
"""

from typing import Any, Literal, NotRequired, TypeVar

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

Verbosity = Literal["full", "concise", "summary"]
PolicyName = Literal["lenient", "standard", "strict"]
Profile = Literal["default", "academic", "dev", "no_affiliate"]
Freshness = Literal["day", "week", "month", "year", "any"]
Topic = Literal["web", "news"]

Tier = Literal[
    "regulated_primary",
    "peer_reviewed",
    "independent_editorial",
    "vendor_primary",
    "vendor_content_marketing",
    "affiliate",
    "content_farm",
    "ugc",
    "unknown",
]
Action = Literal["keep", "tag", "block"]
Standards = Literal["high", "medium", "low", "unknown"]
Intent = Literal["high", "medium", "low", "none"]
Threat = Literal["MALWARE", "SOCIAL_ENGINEERING", "UNWANTED_SOFTWARE"]
CheckStatus = Literal["ok", "failed", "disabled"]
CautionCode = Literal[
    "dead_link",
    "retracted",
    "concern",
    "page_not_confirmed",
    "satire",
    "state_controlled",
    "advertisement",
    "hidden_instructions",
    "hidden_destination",
    "unverified_publisher",
    "not_checked",
]
Finding = Literal[
    "passage_found", "details_missing", "not_found", "not_checked", "supported", "contradicted"
]
ReferenceFinding = Literal["confirmed", "mismatch", "no_such_id", "no_record", "not_checked"]
PageStatus = Literal[
    "read",
    "unsafe",
    "refused",
    "disallowed",
    "not_found",
    "wall",
    "unsupported",
    "too_large",
    "timeout",
    "failed",
]


_T = TypeVar("_T")


def _whole_reply(reply: _T) -> _T:
    """Sets pydantic's options without importing it, which would slow `import sift`."""
    configured: Any = reply
    configured.__pydantic_config__ = {"defer_build": True, "use_attribute_docstrings": True}
    return reply


class Quality(TypedDict):
    tier: Tier
    reason: str
    confidence: float


class Signal(TypedDict):
    origin: Literal["safety", "authoritative", "llm", "embedded", "page", "operator"]
    type: str
    match: str
    weight: float


class QualityVector(Quality):
    editorial_standards: Standards
    commercial_intent: Intent
    self_promoting: bool
    third_party: bool
    domain_content_mismatch: bool
    schema_version: Literal["1.0"]
    authoritative_weight: float
    signals: list[Signal]


class Page(TypedDict):
    status: PageStatus
    final_url: NotRequired[str]
    author: NotRequired[str]
    next_offset: NotRequired[int]
    truncated: NotRequired[bool]


class Caution(TypedDict):
    code: CautionCode
    note: str


class SafetyFlag(TypedDict):
    threat: Threat
    source: Literal["gsb", "web_risk"]
    warning: str
    learn_more_url: str
    advisory: str
    advisory_url: str


class Result(TypedDict):
    id: NotRequired[str | int]
    """The caller's own, if it gave one."""
    url: str
    target_url: NotRequired[str]
    """Where a redirect or archive link leads."""
    copy_of: NotRequired[str]
    """An earlier result that carries the same story."""
    title: str
    description: str
    text: NotRequired[str]
    """More of the page, where there is any."""
    published: NotRequired[str | None]
    """ISO date. Not in summary."""
    modified: NotRequired[str]
    quality: NotRequired[Quality]
    """Only in concise."""
    quality_vector: NotRequired[QualityVector]
    """Only in full."""
    page: NotRequired[Page]
    """Only if reading was tried."""
    cautions: NotRequired[list[Caution]]
    safety_flag: SafetyFlag | None
    recommended_action: Action


class Aggregate(TypedDict):
    tier_distribution: dict[Tier, int]
    mean_authoritative_weight: float
    diversity_entropy: float
    vendor_dominance_ratio: float
    mean_editorial_standards: float | None


class Stats(TypedDict):
    fetched: int
    returned: int
    vectorized: int
    cache_hits: int
    llm_calls: int
    llm_ok: int
    llm_timeouts: int
    llm_other_errors: int
    preset_hits: int
    embedded_verdicts: int
    llm_input_tokens: int
    llm_output_tokens: int
    elapsed_ms: int


class _Summary(TypedDict):
    aggregate_vector: Aggregate
    summary_hints: list[str]
    safety_check: CheckStatus
    retraction_check: NotRequired[CheckStatus]
    """Only with papers."""
    stats: NotRequired[Stats]
    """Not in summary."""
    engine: NotRequired[str]
    """The engine that answered a search."""
    corrected_query: NotRequired[str]
    """Only after a spelling correction."""


@_whole_reply
class Reply(_Summary):
    results: list[Result]


class Excerpt(TypedDict):
    url: NotRequired[str]
    """Left out if the caller gave the text."""
    text: str


class CheckedClaim(TypedDict):
    id: NotRequired[str | int]
    claim: str
    finding: Finding
    missing: NotRequired[list[str]]
    """The figures, dates and quotations that no source has."""
    reason: NotRequired[str]
    """Why it was not checked."""
    quote: NotRequired[str]
    """The words of the evidence by which an LLM decided."""
    evidence: NotRequired[list[Excerpt]]
    link_text_missing: NotRequired[list[str]]
    """What a link quotes after #:~:text= that its page does not hold."""


@_whole_reply
class VerifyReply(Reply):
    claims: list[CheckedClaim]


class WorkRecord(TypedDict):
    title: str
    authors: NotRequired[list[str]]
    year: NotRequired[int]
    doi: NotRequired[str]


class _Placed(TypedDict):
    line: int
    """A line, or in a DOCX a paragraph and in a PDF a page."""
    file: NotRequired[str]
    """Only if several files were audited."""


class AuditedResult(Result, _Placed):
    finding: NotRequired[Literal["exists", "dead", "unreachable", "not confirmed"]]
    archive_url: NotRequired[str]
    never_cited: NotRequired[bool]


class AuditedClaim(CheckedClaim, _Placed):
    urls: list[str]


class UnresolvedMarker(_Placed):
    marker: str


class CheckedReference(_Placed):
    text: str
    finding: ReferenceFinding
    reason: NotRequired[str]
    record: NotRequired[WorkRecord]
    notice: NotRequired[Literal["retracted", "concern"]]


class AuditReply(_Summary):
    results: list[AuditedResult]
    claims: list[AuditedClaim]
    unresolved: list[UnresolvedMarker]
    references: list[CheckedReference]
