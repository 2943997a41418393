"""Running all of the doctor's checks in order."""

import os
from collections.abc import Callable, Iterator
from functools import partial

from sift.doctor import checks
from sift.doctor.checks import Diagnosis, attempt, check_database, check_variables
from sift.doctor.endpoint import check_endpoint
from sift.doctor.oauth import check_oauth
from sift.doctor.retractions import check_retractions
from sift.doctor.subscription import check_subscription
from sift.engines.catalog import base_url, build_engines
from sift.errors import ConfigError
from sift.manage.reports.athena import AthenaLog
from sift.manage.reports.catalog import first_day, saved_queries
from sift.manage.stack import Outputs, deployed_variables, find_stack
from sift.settings import environment, load_settings
from sift.transport.deadline import Deadline
from sift.transport.http import Http
from sift.wiring import build_pipeline

_STORAGE_MEND = "Check that SIFT_DATA_DIR can be written or, on a stack, your AWS permissions."
_SAFETY_MEND = (
    "Check SAFE_BROWSING_API_KEY, and enable the API that SIFT_SAFETY_PROVIDER names in the key's"
    " Google Cloud project."
)


def examine(
    stack_name: str | None, url: str | None, announce: Callable[[str], None] | None = None
) -> Iterator[tuple[str, Diagnosis]]:
    """Each part's diagnosis. A stack's are tried from this machine, then through its endpoint."""
    stack = find_stack(stack_name) if stack_name else None
    variables = deployed_variables(stack)[0] if stack else environment()
    for misspelt in check_variables(variables if stack else os.environ):
        yield "variables", misspelt
    try:
        settings, pipeline = load_settings(variables), build_pipeline(variables)
    except ConfigError as error:
        yield (
            "settings",
            Diagnosis("fail", str(error), "Correct it; see docs/reference/configuration.md."),
        )
        return
    yield "settings", Diagnosis("ok", f"The judge is {settings.judge_name}.")
    keys = pipeline.keys.read(Deadline.after(checks.CHECK_SECONDS))
    engines = build_engines(settings.engines, settings.engine_urls, Http())
    yield "keys", checks.check_keys(keys, engines)
    for engine in engines:
        address = base_url(engine.name, settings.engine_urls)
        search = partial(checks.check_engine, engine, address, keys)
        yield engine.name, attempt(search, engine.about.how_to_mend)
    yield "safety", attempt(partial(checks.check_safety, pipeline, keys), _SAFETY_MEND)
    yield "retractions", check_retractions(settings, stack_name)
    yield "judge", checks.check_judge(pipeline, keys)
    # After the judge, whose call is what starts a subscription.
    for subscription in check_subscription(pipeline.judges.llm):
        yield "subscription", subscription
    check_stores = checks.check_stores if settings.table else check_database
    yield "stores", attempt(partial(check_stores, settings), _STORAGE_MEND)
    yield "observations", attempt(partial(checks.check_observations, settings), _STORAGE_MEND)
    if endpoint := url or (stack and stack.endpoint):
        key = os.environ.get("SIFT_API_KEY", "").strip()
        secret = keys if stack else None
        check = partial(check_endpoint, endpoint, key, stack is not None, secret, announce)
        yield "endpoint", attempt(check, "Check the address, and read the function's log.")
    else:
        yield "endpoint", Diagnosis("skip", "Give --url or --stack to try one.")
    if stack:
        yield from check_oauth(variables, url)
    if stack and settings.observations != "off":
        mend = "You need Athena, Glue and S3 read permissions on the stack's resources."
        yield "athena", attempt(partial(_check_athena, stack), mend)


def _check_athena(stack: Outputs) -> Diagnosis:
    (answer,) = AthenaLog(stack).ask([saved_queries()["callers"]], first_day(7))
    if not answer.rows:
        mend = "Firehose delivers about five minutes after a search. Run this again then."
        return Diagnosis("warn", "The query ran, but found nothing from the last week.", mend)
    return Diagnosis("ok", "The log can be queried.")
