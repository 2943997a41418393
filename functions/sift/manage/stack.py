"""Finding a deployed stack's parts, with the operator's own AWS credentials."""

import logging
from typing import TYPE_CHECKING, NamedTuple

from sift.errors import ConfigError, Fault
from sift.settings import environment, load_settings
from sift.stores.overrides import OverrideStore
from sift.stores.store import Store

if TYPE_CHECKING:
    from sift.transport.aws import AwsService

log = logging.getLogger(__name__)


def operator_client(service: str) -> "AwsService":
    from sift.transport.aws import AwsService

    return AwsService(service, timeout=20, attempts=3)


class Outputs(NamedTuple):
    endpoint: str
    secret: str
    function: str
    table: str
    keys_table: str
    usage_plan: str
    database: str
    workgroup: str

    @staticmethod
    def key(field: str) -> str:
        return field.title().replace("_", "")


def find_stack(name: str) -> Outputs:
    values = read_outputs(name)
    try:
        return Outputs(*(values[Outputs.key(field)] for field in Outputs._fields))
    except KeyError as error:
        raise ConfigError(f"{name} is not a finished sift stack: no output {error}.") from error


class Stores(NamedTuple):
    general: Store
    overrides: OverrideStore


def open_stores(stack: str | None) -> Stores:
    """What `--stack` selects: that stack's table or, without it, this machine's files."""
    from sift.wiring import build_overrides, build_store

    settings = load_settings({"SIFT_TABLE": find_stack(stack).table} if stack else environment())
    return Stores(build_store(settings), build_overrides(settings))


def read_outputs(name: str) -> dict[str, str]:
    try:
        found = operator_client("cloudformation").call("describe_stacks", StackName=name)
    except Fault as fault:
        raise ConfigError(
            f"The stack {name} cannot be read: {fault.explain()}. Run `cdk deploy`, or check"
            " --stack, AWS_PROFILE and AWS_REGION."
        ) from fault
    return {out["OutputKey"]: out["OutputValue"] for out in found["Stacks"][0].get("Outputs", [])}


def deployed_variables(stack: Outputs) -> tuple[dict[str, str], list[str]]:
    """The function's settings, and apart from them those that name a file inside its asset."""
    found = operator_client("lambda").call(
        "get_function_configuration", FunctionName=stack.function
    )
    variables = {name: value for name, value in found["Environment"]["Variables"].items() if value}
    return variables, [
        n for n in ("SIFT_EMBEDDED_MODEL", "SIFT_LLM_PROMPT") if variables.pop(n, "")
    ]


def variables_of(stack: str | None) -> dict[str, str]:
    """The settings with which to run a stack's pipeline here or, with no stack, this machine's."""
    here = environment()
    if not stack:
        return here
    variables, own_files = deployed_variables(find_stack(stack))
    for name in own_files:
        if name not in here:
            warning = f"The stack has its own file for {name}, but this uses the shipped one"
            log.warning("%s. Set %s to your copy.", warning, name)
    return variables | {name: here[name] for name in own_files if name in here}
