"""Finding a deployed stack's parts, with the operator's own AWS credentials."""

from typing import TYPE_CHECKING, NamedTuple

from sift.errors import ConfigError, Fault
from sift.settings import Settings, environment, load_settings

if TYPE_CHECKING:
    from sift.transport.aws import AwsService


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


def store_settings(stack: str | None) -> Settings:
    """What `--stack` selects: that stack's table or, without it, this machine's stores."""
    return load_settings({"SIFT_TABLE": find_stack(stack).table} if stack else environment())


def read_outputs(name: str) -> dict[str, str]:
    try:
        (stack,) = operator_client("cloudformation").call("describe_stacks", StackName=name)[
            "Stacks"
        ]
    except Fault as fault:
        raise ConfigError(
            f"The stack {name} cannot be read: {fault.explain()}. Run `cdk deploy`, or check"
            " --stack, AWS_PROFILE and AWS_REGION."
        ) from fault
    return {output["OutputKey"]: output["OutputValue"] for output in stack.get("Outputs", [])}


def function_variables(stack: Outputs) -> dict[str, str]:
    function = operator_client("lambda").call(
        "get_function_configuration", FunctionName=stack.function
    )
    return {name: value for name, value in function["Environment"]["Variables"].items() if value}
