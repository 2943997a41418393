"""The one place where settings become a pipeline. boto3 is imported only if AWS is in use."""

import functools
import os
from typing import TYPE_CHECKING

from sift.engines.capped import Capped
from sift.engines.catalog import build_engines
from sift.engines.engine import Engine
from sift.engines.failover import Failover
from sift.engines.shared import Shared
from sift.errors import ConfigError
from sift.judges.cascade import Cascade, LlmBudget
from sift.judges.embedded.judge import EmbeddedJudge
from sift.judges.embedded.model import LinearModel
from sift.judges.llm.backend import Backend, LlmOptions
from sift.judges.llm.cache import VerdictCache
from sift.judges.llm.judge import LlmJudge
from sift.judges.llm.openai import OpenAiCompatible
from sift.judges.llm.prompt import Prompt
from sift.judges.presets.index import preset_source
from sift.observations.observer import Observer
from sift.observations.records import Provenance
from sift.observations.sinks import LOG_NAME, HttpSink, JsonlSink, Sink
from sift.pages.reader import FetchOptions, PageReader
from sift.pipeline.pipeline import Pipeline
from sift.pipeline.read import Reading
from sift.pipeline.timetable import KEYS_SHARE, STORE_SHARE, WRITE_SHARE
from sift.retractions import INDEX_NAME
from sift.retractions.checker import IndexSource, RetractionChecker
from sift.retractions.upkeep import Upkeep
from sift.safety.checker import SafetyChecker
from sift.safety.safe_browsing import SafeBrowsing
from sift.safety.web_risk import WebRisk
from sift.settings import Settings, environment, load_settings
from sift.stores.blob import Blob, BucketObject
from sift.stores.counters import Counters, DailyCap, DynamoCounters
from sift.stores.files import LocalFile
from sift.stores.overrides import OverrideStore, override_source
from sift.stores.secrets import EnvironmentKeys, KeySource, SecretKeys
from sift.stores.store import Store
from sift.transport.http import Http

if TYPE_CHECKING:
    from sift.transport.aws import AwsService


def current_pipeline() -> Pipeline:
    """The pipeline for the present environment. It lasts, with its caches, until that changes."""
    return _pipeline_for(tuple(environment().items()))


@functools.lru_cache(maxsize=1)
def _pipeline_for(variables: tuple[tuple[str, str], ...]) -> Pipeline:
    return build_pipeline(dict(variables))


# A pipeline holds sockets, locks and threads, so a forked child must build its own.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pipeline_for.cache_clear)


def build_pipeline(variables: dict[str, str], http: Http | None = None) -> Pipeline:
    settings, http = load_settings(variables), http or Http()
    store_seconds = _store_seconds(settings)
    store = build_store(settings, store_seconds)
    judges = _cascade(settings, http, store)
    safety = WebRisk if settings.safety_provider == "web_risk" else SafeBrowsing
    fetching = FetchOptions(settings.pages_allow, settings.pages_proxy, settings.robots == "obey")
    provenance = Provenance(
        judge=settings.judge_name,
        embedded_model=judges.embedded.model.name if judges.embedded else None,
        llm_model=judges.llm.backend.model if judges.llm else None,
        prompt_version=judges.llm.prompt.version if judges.llm else None,
    )
    return Pipeline(
        keys=_keys(settings, variables),
        engine=_engine(settings, http),
        safety=SafetyChecker(safety(http, settings.safe_browsing_url), settings.pages_allow),
        retractions=build_retractions(settings),
        reading=Reading(PageReader(fetching if settings.pages == "on" else None)),
        overrides=override_source(build_overrides(settings, store_seconds), store_seconds),
        presets=preset_source(store),
        judges=judges,
        observer=Observer(_sinks(settings, http), provenance, settings.observations == "on"),
        deadline_seconds=settings.deadline_seconds,
        search_defaults={"country": settings.country, "search_lang": settings.search_lang},
    )


def build_store(settings: Settings, timeout: float = 10) -> Store:
    if settings.table:
        from sift.stores.dynamodb import DynamoStore

        return DynamoStore(_aws("dynamodb", timeout), settings.table)
    from sift.stores.sqlite import SqliteStore

    return SqliteStore(settings.folder)


def build_overrides(settings: Settings, timeout: float = 10) -> OverrideStore:
    if settings.table:
        from sift.stores.dynamodb_overrides import DynamoOverrides

        return DynamoOverrides(_aws("dynamodb", timeout), settings.table)
    from sift.stores.sqlite import SqliteOverrides

    return SqliteOverrides(settings.folder)


def build_retractions(settings: Settings) -> RetractionChecker:
    seconds = _store_seconds(settings)
    store = build_index_store(settings, seconds)
    if settings.bucket:  # a stack has a function of its own to renew it
        return RetractionChecker(IndexSource(store, seconds))

    def build() -> object:
        from sift.retractions.update import update_from_network

        return update_from_network(store, settings.retractions_url, settings.europe_pmc_url)

    may_download = settings.retractions == settings.pages == "on"
    return RetractionChecker(IndexSource(store), Upkeep(build) if may_download else None)


def build_index_store(settings: Settings, timeout: float = 20, attempts: int = 1) -> Blob:
    if settings.bucket:
        return BucketObject(settings.bucket, INDEX_NAME, timeout, attempts)
    return LocalFile(settings.folder / INDEX_NAME)


def _engine(settings: Settings, http: Http) -> Engine:
    engine: Engine = Failover(build_engines(settings.engines, settings.engine_urls, http))
    if cap := _cap(settings, "searches", settings.daily_searches):
        engine = Capped(engine, cap)
    return Shared(engine, settings.search_cache_seconds)


def _cap(settings: Settings, name: str, limit: int | None) -> DailyCap | None:
    return None if limit is None else DailyCap(_counters(settings), name, limit)


def _counters(settings: Settings) -> Counters:
    if settings.table:
        seconds = _store_seconds(settings)
        return DynamoCounters(_aws("dynamodb", seconds), settings.table, seconds)
    from sift.stores.sqlite import SqliteCounters

    return SqliteCounters(settings.folder)


def _store_seconds(settings: Settings) -> float:
    return STORE_SHARE * settings.deadline_seconds


def _keys(settings: Settings, variables: dict[str, str]) -> KeySource:
    if settings.secret:
        secrets = _aws("secretsmanager", KEYS_SHARE * settings.deadline_seconds)
        return SecretKeys(secrets, settings.secret, settings.key_names)
    return EnvironmentKeys(variables, settings.key_names)


def _cascade(settings: Settings, http: Http, store: Store) -> Cascade:
    name = settings.judge_name
    load = functools.cache(lambda: EmbeddedJudge(LinearModel.load(settings.embedded_model)))
    embedded = None if name == "llm" else load()
    if name == "embedded":
        return Cascade(embedded, None, None)
    llm = LlmJudge(
        _backend(settings, http),
        Prompt.load(settings.llm_prompt),
        settings.llm_concurrency,
        settings.llm_timeout_seconds,
    )
    cache = VerdictCache(store, _store_seconds(settings))
    cap = _cap(settings, "llm_calls", settings.daily_llm_calls)
    return Cascade(embedded, llm, cache, LlmBudget(cap, load) if cap else None)


def _backend(settings: Settings, http: Http) -> Backend:
    options = LlmOptions(
        settings.llm_model, settings.llm_output, settings.llm_max_tokens, settings.llm_extra
    )
    if settings.llm_provider == "openai":
        return OpenAiCompatible(http, settings.llm_base_url, options, settings.llm_token_field)
    if settings.llm_provider == "bedrock":
        from sift.judges.llm.bedrock import Bedrock

        return Bedrock(_aws("bedrock-runtime", settings.llm_timeout_seconds), options)
    raise ConfigError(f"The {settings.judge} judge needs SIFT_LLM_PROVIDER: bedrock or openai.")


def _sinks(settings: Settings, http: Http) -> list[Sink]:
    if settings.observations == "off":
        return []
    mirror = [HttpSink(http, settings.observations_url)] if settings.observations_url else []
    if settings.stream:
        from sift.observations.firehose import FirehoseSink

        firehose = _aws("firehose", WRITE_SHARE / 2 * settings.deadline_seconds)
        return [FirehoseSink(firehose, settings.stream), *mirror]
    return [JsonlSink(settings.folder / LOG_NAME), *mirror]


def _aws(service: str, timeout: float) -> "AwsService":
    """The stores share one client, since each new one adds to a cold start."""
    return _shared_aws(service, timeout, tuple(os.environ.items()))


@functools.lru_cache(maxsize=8)
def _shared_aws(service: str, timeout: float, _environment: object) -> "AwsService":
    from sift.transport.aws import AwsService

    return AwsService(service, timeout)
