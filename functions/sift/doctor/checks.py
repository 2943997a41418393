"""What one of the doctor's checks says, and the checks on the pipeline's own parts."""

import difflib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from sift.api.oauth.resource import OAUTH_NAMES
from sift.engines.provider_engine import ProviderEngine
from sift.errors import Fault, SiftError
from sift.judges.llm.backend import CutOff
from sift.judges.presets.index import Presets
from sift.manage.stack import operator_client
from sift.models.keys import LLM_KEY, SAFETY_KEY, Keys
from sift.models.requests import SearchRequest
from sift.models.results import read_result
from sift.observations.sinks import LOG_NAME
from sift.pipeline.pipeline import Pipeline
from sift.settings import VARIABLE_NAMES, Settings
from sift.stores.sqlite_cache import CacheFile
from sift.stores.sqlite_edits import EditsFile
from sift.stores.sqlite_file import check
from sift.transport.deadline import Deadline
from sift.wiring import build_store

CHECK_SECONDS = 20
# The cascade never settles a sponsored page, so this one reaches the LLM wherever there is one.
PROBE = {
    "url": "https://blog.crm-vendor.example/sponsored/why-you-need-a-crm",
    "title": "Why every small business needs a CRM",
    "description": "Five signs that you have outgrown spreadsheets. Start your free trial today.",
}
# Clients read SIFT_API_KEY and SIFT_URL, and a stack's authorizer the last.
_REAL = (*VARIABLE_NAMES, *OAUTH_NAMES, "SIFT_API_KEY", "SIFT_URL", "SIFT_KEYS_TABLE")
_GOOGLE_TEST_PAGE = "http://testsafebrowsing.appspot.com/s/malware.html"
_JUDGE_MENDS = {
    "bedrock": "The model must be an inference profile's id, and you need bedrock:InvokeModel."
    " Claude also needs Anthropic's use-case form and a subscription;"
    " see docs/guides/deployment.md.",
    "openai": "Check SIFT_LLM_BASE_URL (most end in /v1), SIFT_LLM_MODEL and SIFT_LLM_API_KEY. For"
    " a slow server raise SIFT_LLM_TIMEOUT_SECONDS; for one with no JSON schema, SIFT_LLM_OUTPUT.",
}
_MORE_TOKENS = (
    "A model that thinks first can use up the limit. Set SIFT_LLM_MAX_TOKENS higher, such as 2000,"
    " or turn thinking off with SIFT_LLM_EXTRA."
)
_USE_PROMPT_OUTPUT = "This model cannot be made to call a tool. Set SIFT_LLM_OUTPUT=prompt."


class Diagnosis(NamedTuple):
    status: Literal["ok", "warn", "fail", "skip"]
    detail: str
    mend: str = ""


def attempt(check: Callable[[], Diagnosis], mend: str) -> Diagnosis:
    try:
        return check()
    except Fault as fault:
        return Diagnosis("fail", fault.explain(), mend)
    except SiftError as error:
        return Diagnosis("fail", str(error), mend)


def check_keys(keys: Keys, engines: Sequence[ProviderEngine]) -> Diagnosis:
    if keys.problem:
        return Diagnosis(
            "fail", keys.problem, "Put the keys in the secret; see docs/guides/deployment.md."
        )
    for about in (engine.about for engine in engines):
        if about.needs_key and not keys[about.key_name or ""]:
            mend = keys.how_to_set.format(name=about.key_name)
            return Diagnosis("fail", f"There is no {about.title} key.", mend)
    held = ", ".join(name for name, key in keys.values.items() if key)
    return Diagnosis("ok", f"Keys found: {held}." if held else "No key is set, and none is needed.")


def check_engine(engine: ProviderEngine, url: str, keys: Keys) -> Diagnosis:
    keyless = engine.about.key_name and not keys[engine.about.key_name]
    if keyless and engine.about.needs_key:
        return Diagnosis("skip", "There is no key to try.")
    request = SearchRequest.parse({"query": "wikipedia", "max_results": 1})
    listing = engine.search(request, keys, Deadline.after(CHECK_SECONDS))
    how = f"at {urlsplit(url).hostname}{', with no key,' if keyless else ''}"
    return Diagnosis("ok", f"A search {how} returned {len(listing.results)} results.")


def check_safety(pipeline: Pipeline, keys: Keys) -> Diagnosis:
    if not keys[SAFETY_KEY]:
        return Diagnosis("warn", "Results are not checked.", "Set SAFE_BROWSING_API_KEY.")
    deadline = Deadline.after(CHECK_SECONDS)
    report = pipeline.safety.start([_GOOGLE_TEST_PAGE], keys, deadline)()
    if report.check != "ok":
        raise Fault(report.problem)
    if not report.flags:
        mend = "Check SIFT_SAFE_BROWSING_URL."
        return Diagnosis("warn", "Google's test page was not flagged.", mend)
    return Diagnosis("ok", "Google's malware test page is flagged.")


def check_judge(pipeline: Pipeline, keys: Keys) -> Diagnosis:
    probe, judges = read_result(PROBE), pipeline.judges
    verdicts = []
    if judges.embedded:
        verdicts.append(
            f"{judges.embedded.model.name} says {judges.embedded.decide(probe).verdict.tier}"
        )
    if llm := judges.llm:
        answers = llm.ask({"probe": probe}, keys[LLM_KEY], Deadline.after(llm.timeout))
        if fault := answers.faults.get("probe"):
            return Diagnosis("fail", fault.explain(), _judge_mend(fault, llm.backend.provider))
        verdicts.append(f"{llm.backend.model} says {answers.verdicts['probe'].tier}")
    return Diagnosis("ok", f"Of a vendor's blog post, {' and '.join(verdicts)}.")


def _judge_mend(fault: Fault, provider: str) -> str:
    if isinstance(fault, CutOff):
        return _MORE_TOKENS
    refuses_tool = re.search(r"tool_?choice", fault.detail, re.I)
    return _USE_PROMPT_OUTPUT if refuses_tool else _JUDGE_MENDS[provider]


def check_stores(settings: Settings) -> Diagnosis:
    store = build_store(settings)
    store.write_verdicts({"doctor": "{}"}, expires_at=0)  # expired, so it is never served
    store.read_verdicts(["doctor"])
    stored = store.read_presets()
    if settings.table and stored.shipped is None:
        return Diagnosis("warn", "The table holds no shipped presets.", "Run `cdk deploy` again.")
    count = len(Presets(*stored).entries)
    return Diagnosis("ok", f"{settings.table or settings.folder} works; {count:,} preset entries.")


def check_observations(settings: Settings) -> Diagnosis:
    if settings.observations == "off":
        return Diagnosis("skip", "SIFT_OBSERVATIONS is off.")
    if settings.stream:
        firehose = operator_client("firehose")
        stream = firehose.call("describe_delivery_stream", DeliveryStreamName=settings.stream)
        if (status := stream["DeliveryStreamDescription"]["DeliveryStreamStatus"]) != "ACTIVE":
            raise Fault(f"The stream is {status}.")
        return Diagnosis("ok", f"The stream is active, in mode {settings.observations}.")
    log = settings.folder / LOG_NAME
    if log.is_dir() or not os.access(log if log.exists() else log.parent, os.W_OK):
        raise Fault(f"{log} cannot be written.")
    return Diagnosis("ok", f"{log}, in mode {settings.observations}.")


def check_database(settings: Settings) -> Diagnosis:
    edits, cache = EditsFile(settings.folder), CacheFile(settings.folder)
    with edits.reading() as database:
        check(database)
    for place in (settings.folder, edits.path, cache.path):
        if place.exists() and not os.access(place, os.W_OK):
            detail = f"{place} is read-only, so sift cannot cache, count or edit there."
            return Diagnosis("fail", detail, "Make it writable, or change SIFT_DATA_DIR.")
    if edits.path.exists():
        with edits.editing():
            pass  # an edit that changes nothing still renews the backup
    cache.run(check)
    return check_stores(settings)


def check_variables(names: Iterable[str]) -> Iterator[Diagnosis]:
    """Names each variable that sift does not read, but never its value."""
    by_stem = {name.removeprefix("SIFT_"): name for name in _REAL}
    for name in sorted(names):
        if name.upper().startswith("SIFT_") and name not in _REAL:
            stem = name.upper().removeprefix("SIFT_")
            (nearest,) = difflib.get_close_matches(stem, by_stem, n=1, cutoff=0)
            mend = f"The nearest real one is {by_stem[nearest]}."
            yield Diagnosis("warn", f"{name} is set, but sift does not read it.", mend)
