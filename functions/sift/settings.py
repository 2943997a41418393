"""The environment, read once and checked."""

import os
import re
import tempfile
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, Json, ValidationError

from sift.engines.catalog import ENGINE_KEY_NAMES, ENGINE_URL_NAMES, ENGINES, base_url
from sift.errors import ConfigError
from sift.judges.llm.backend import OutputMode, TokenField
from sift.models.base import Model, describe
from sift.models.fields import Country, Language, split_list
from sift.models.keys import LLM_KEY, SAFETY_KEY
from sift.urls.address import parse_url

KEY_NAMES = (*ENGINE_KEY_NAMES, SAFETY_KEY, LLM_KEY)
RESOURCE_NAMES = ("SIFT_TABLE", "SIFT_STREAM", "SIFT_SECRET", "SIFT_BUCKET")
RETRACTION_URL_NAMES = ("SIFT_RETRACTIONS_URL", "SIFT_EUROPE_PMC_URL")

# Dollars for 1,000 searches, and for a million tokens of the default Bedrock model.
DEFAULT_PRICES = {"brave": 5, "tavily": 8, "searxng": 0, "input": 0.1, "output": 0.5}

JudgeName = Literal["llm", "embedded", "cascade"]


def _url(value: str) -> str:
    if not re.match(r"https?://", value) or parse_url(value) is None:
        raise ValueError("must be a URL that starts with http:// or https://")
    return value


def _engines(names: list[str]) -> list[str]:
    names = list(dict.fromkeys(name.lower() for name in names))
    if not names or not ENGINES.keys() >= set(names):
        raise ValueError(f"must list one or more of {', '.join(ENGINES)}, separated by commas")
    return names


def _host_and_port(value: str) -> str:
    if not re.fullmatch(r"([\w.-]+|\[[0-9a-fA-F:.]+\])(:\d{1,5})?", value):
        raise ValueError("must be a host, or host:port, such as wiki.corp or wiki.corp:8080")
    return value.lower()


def _prices(text: str) -> dict[str, object]:
    pairs = (entry.lower().partition("=") for entry in text.split(",") if entry.strip())
    given = {name.strip(): price.strip() for name, _, price in pairs}
    if given.keys() - DEFAULT_PRICES.keys():
        raise ValueError(
            f"must be like brave=5,input=0.1, and name only {', '.join(DEFAULT_PRICES)}"
        )
    return {**DEFAULT_PRICES, **given}


Cap = Annotated[int, Field(ge=0, le=10**12)]
Dollars = Annotated[float, Field(ge=0, le=10**6)]
HostAndPort = Annotated[str, AfterValidator(_host_and_port)]
Url = Annotated[str, AfterValidator(_url)]
BaseUrl = Annotated[Url, AfterValidator(lambda url: url.rstrip("/"))]
Seconds = Annotated[float, Field(gt=0, le=3600)]
File = Annotated[Path, AfterValidator(Path.expanduser)]


class Settings(Model):
    """Each field is the variable of the same name, in capitals, after `SIFT_`."""

    model_config = ConfigDict(alias_generator=lambda name: f"SIFT_{name.upper()}")

    engines: Annotated[list[str], BeforeValidator(split_list), AfterValidator(_engines)] = Field(
        ["brave"]
    )
    engine_urls: dict[str, BaseUrl] = Field({})  # SIFT_BRAVE_URL and its like, by name
    country: Country | None = None
    search_lang: Language | None = None
    safety_provider: Literal["safe_browsing", "web_risk"] = "safe_browsing"
    safe_browsing_url: BaseUrl | None = None
    retractions: Literal["on", "off"] = "on"
    retractions_url: Url | None = None
    europe_pmc_url: BaseUrl | None = None

    doi_url: BaseUrl = "https://doi.org"
    crossref_url: BaseUrl = "https://api.crossref.org"
    datacite_url: BaseUrl = "https://api.datacite.org"
    contact_email: Annotated[str, Field(pattern=r"^[^@\s]+@[^@\s]+$")] | None = None

    pages: Literal["on", "off"] = "on"
    pages_allow: Annotated[list[HostAndPort], BeforeValidator(split_list)] = Field([])
    pages_proxy: Url | None = None
    robots: Literal["obey", "ignore"] = "obey"

    judge: JudgeName | None = None
    embedded_model: File | None = None
    llm_provider: Literal["bedrock", "openai"] | None = None
    llm_model: str | None = None
    llm_base_url: Url = Field("https://api.openai.com/v1", repr=False)  # a query may hold a secret
    llm_concurrency: int = Field(25, ge=1, le=100)
    llm_timeout_seconds: Seconds = 5
    llm_prompt: File | None = None
    llm_output: OutputMode | None = None
    llm_max_tokens: int = Field(300, ge=16)
    llm_token_field: TokenField | None = None
    llm_extra: Json[dict[str, Any]] | None = None

    daily_searches: Cap | None = None
    daily_llm_calls: Cap | None = None
    search_cache_seconds: float = Field(0, ge=0, le=86400)
    prices: Annotated[dict[str, Dollars], BeforeValidator(_prices)] = Field(DEFAULT_PRICES)

    deadline_seconds: Seconds = 10
    observations: Literal["off", "verdicts", "on"] = "off"
    observations_url: Url | None = None
    data_dir: File | None = None

    # A deployed stack sets these.
    table: str | None = None
    stream: str | None = None
    secret: str | None = None
    bucket: str | None = None

    @property
    def judge_name(self) -> JudgeName:
        return self.judge or ("llm" if self.llm_provider else "embedded")

    @property
    def key_names(self) -> list[str]:
        """An unused engine's key is not read: the variable may be another program's."""
        engine_keys = (ENGINES[name].about.key_name for name in self.engines)
        return [*filter(None, engine_keys), SAFETY_KEY, LLM_KEY]

    @property
    def folder(self) -> Path:
        if self.data_dir:
            return self.data_dir
        if {"AWS_LAMBDA_FUNCTION_NAME", "AWS_SAM_LOCAL"} & os.environ.keys():
            return Path(tempfile.gettempdir(), "sift")
        import platformdirs  # not in the Lambda asset

        return platformdirs.user_data_path("sift", appauthor=False)


VARIABLE_NAMES = (
    *KEY_NAMES,
    *ENGINE_URL_NAMES,
    *(f"SIFT_{name.upper()}" for name in Settings.model_fields if name != "engine_urls"),
    "SIFT_ALLOWED_ORIGINS",
)


def environment() -> dict[str, str]:
    """sift's variables. An empty one is unset, since SAM can only override what is declared."""
    variables = {
        name: value
        for name in os.environ
        if (name.startswith("SIFT_") or name in KEY_NAMES) and (value := os.environ[name].strip())
    }
    if os.environ.get("AWS_SAM_LOCAL") == "true":
        # SAM fills these with logical ids, and passes on the template's choice of Bedrock.
        for name in RESOURCE_NAMES:
            variables.pop(name, None)
        if variables.get("SIFT_LLM_PROVIDER") == "bedrock":
            variables.setdefault("SIFT_JUDGE", "embedded")
    return variables


def load_settings(variables: dict[str, str]) -> Settings:
    urls = {name: variables[name] for name in ENGINE_URL_NAMES if name in variables}
    try:
        settings = Settings.model_validate({**variables, "SIFT_ENGINE_URLS": urls})
    except ValidationError as error:
        raise ConfigError(describe(error.errors()).replace("SIFT_ENGINE_URLS.", "")) from error
    for name in settings.engines:
        base_url(name, settings.engine_urls)  # one with no address is a bad setting
    return settings


def origin_is_allowed(origin: str | None) -> bool:
    """Only browsers send an Origin, and none is trusted unless SIFT_ALLOWED_ORIGINS lists it."""
    listed = os.environ.get("SIFT_ALLOWED_ORIGINS", "").replace(",", " ").split()
    return origin is None or origin in (entry.rstrip("/") for entry in listed)
