"""Structured logs and CloudWatch metrics. Neither holds a key, nor, in a healthy run, a query."""

from collections import Counter

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import EphemeralMetrics

from sift.errors import SiftError
from sift.models.outcome import Outcome
from sift.models.requests import Request
from sift.pipeline.timetable import Call
from sift.wiring import current_pipeline

NAMESPACE = "sift"

# It takes over the "sift" logger, so every module's warnings become JSON lines.
logger = Logger(service="sift")


def run_and_record(request: Request, call: Call) -> Outcome:
    try:
        outcome = current_pipeline().run(request, call)
    except SiftError as error:
        logger.warning(str(error), code=error.code, caller=call.caller)
        spent = error.code == "budget_spent"
        emit(FailedRequests=int(error.status != 422 and not spent), BudgetSpent=int(spent))
        raise
    stats, listing = outcome.stats, outcome.listing
    facts = {"caller": call.caller, "engine": listing.engine, "safety_check": outcome.safety_check}
    logger.info("Answered", extra={**facts, **stats})
    signals = Counter(signal["type"] for item in outcome.fetched for signal in item.signals)
    emit(
        Answered=1,
        BudgetSpent=int("budget_spent" in signals),
        EngineFailures=len(listing.failed_engines),
        Results=stats["fetched"],
        CacheHits=stats["cache_hits"],
        JudgeCalls=stats["llm_calls"],
        JudgeFailures=stats["llm_calls"] - stats["llm_ok"] + signals["budget_unavailable"],
        # While the LLM is down a search makes one call, so failed calls understate the harm.
        JudgeFallbacks=signals["failure"] + signals["budget_unavailable"],
        JudgeTokens=stats["llm_input_tokens"] + stats["llm_output_tokens"],
        SafetyCheckFailures=int(outcome.safety_check == "failed"),
        RetractionCheckFailures=int(outcome.retraction_check == "failed"),
        LostObservations=outcome.lost_observations,
    )
    return outcome


def emit(**counts: int) -> None:
    # The usual Metrics class shares its state between threads.
    metrics = EphemeralMetrics(namespace=NAMESPACE)
    for name, count in counts.items():
        metrics.add_metric(name, "Count", count)
    metrics.flush_metrics()
