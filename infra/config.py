"""The deployment's settings, from CDK context: `cdk deploy -c name=value`, or cdk.json."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, ValidationError, model_validator

from infra.access_config import AccessConfig
from infra.context import OwnFile, TextList, Variables
from sift.errors import ConfigError
from sift.judges.llm.backend import DEFAULT_BEDROCK_MODEL
from sift.models.base import describe
from sift.settings import (
    KEY_NAMES,
    RESOURCE_NAMES,
    VARIABLE_NAMES,
    JudgeName,
    load_settings,
)

if TYPE_CHECKING:
    from constructs import Construct  # importing it starts Node

Architecture = Literal["arm64", "x86_64"]

# What an operator's own files are called inside the asset.
OWN_MODEL = "own-model.bin"
OWN_PROMPT = "own-prompt.txt"


class Config(AccessConfig):
    stack_name: str = Field("Sift", pattern=r"^[A-Za-z][A-Za-z0-9-]{0,60}$")
    architecture: Architecture = "arm64"
    memory_mb: int = Field(1024, ge=256, le=10240)
    reserved_concurrency: int | None = Field(None, ge=1)

    engines: TextList = Field(["brave"])
    searxng_url: str | None = None

    pages: Literal["on", "off"] = "on"
    retractions: Literal["on", "off"] = "on"

    judge: JudgeName | None = None
    llm_provider: Literal["bedrock", "openai"] = "bedrock"
    model: str | None = None
    llm_base_url: str | None = None
    llm_prompt: OwnFile | None = None
    embedded_model: OwnFile | None = None
    safety_provider: Literal["safe_browsing", "web_risk"] = "safe_browsing"
    deadline_seconds: int = Field(10, ge=2, le=25)
    # Any other SIFT_ variable, as a JSON object.
    environment: Variables = Field({})

    rate_limit: float = Field(5, gt=0, allow_inf_nan=False)
    burst_limit: int = Field(10, ge=1)
    monthly_quota: int = Field(10_000, ge=1)
    daily_searches: int | None = Field(None, ge=0)
    daily_llm_calls: int | None = Field(None, ge=0)

    observations: Literal["off", "verdicts", "on"] = "verdicts"
    retention_days: int = Field(365, ge=1)
    scan_limit_gb: int = Field(10, ge=1)
    alarm_email: str | None = None

    @model_validator(mode="after")
    def _default_model(self) -> Self:
        if self.llm_provider == "bedrock":
            self.model = self.model or DEFAULT_BEDROCK_MODEL
            if self.model.startswith("arn:"):
                raise ValueError("needs a model or inference profile id for model, not an ARN")
        return self

    def variables(self) -> dict[str, str]:
        """The function's variables. Unset ones are empty, as SAM overrides only declared ones."""
        chosen = {
            "SIFT_ENGINES": ",".join(self.engines),
            "SIFT_SEARXNG_URL": self.searxng_url,
            "SIFT_PAGES": self.pages,
            "SIFT_JUDGE": self.judge,
            "SIFT_LLM_PROVIDER": self.llm_provider,
            "SIFT_LLM_MODEL": self.model,
            "SIFT_LLM_BASE_URL": self.llm_base_url,
            "SIFT_LLM_PROMPT": self.llm_prompt and f"/var/task/sift/{OWN_PROMPT}",
            "SIFT_EMBEDDED_MODEL": self.embedded_model and f"/var/task/sift/{OWN_MODEL}",
            "SIFT_SAFETY_PROVIDER": self.safety_provider,
            "SIFT_DEADLINE_SECONDS": self.deadline_seconds,
            "SIFT_DAILY_SEARCHES": self.daily_searches,
            "SIFT_DAILY_LLM_CALLS": self.daily_llm_calls,
            "SIFT_OBSERVATIONS": self.observations,
            "POWERTOOLS_SERVICE_NAME": self.stack_name,  # keeps two stacks' metrics apart
        }
        free = set(VARIABLE_NAMES) - {*chosen, *KEY_NAMES, *RESOURCE_NAMES}
        if self.environment.keys() - free:
            raise ConfigError(
                f"environment takes only {', '.join(sorted(free))}. Keys go in the secret, and the"
                " other variables have context settings of their own."
            )
        given = self.environment | {k: str(v) for k, v in chosen.items() if v not in (None, "")}
        load_settings(given)  # better refused now than on every request
        return dict.fromkeys(VARIABLE_NAMES, "") | given

    @classmethod
    def from_context(cls, scope: "Construct") -> Self:
        given = {name: scope.node.try_get_context(name) for name in cls.model_fields}
        try:
            config = cls.model_validate({k: v for k, v in given.items() if v not in (None, "")})
            config.variables()
        except ValidationError as error:
            raise SystemExit(f"Bad context setting: {describe(error.errors())}") from error
        except ConfigError as error:
            raise SystemExit(f"Bad context setting: {error}") from error
        return config
