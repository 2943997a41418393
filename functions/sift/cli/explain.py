"""`sift explain`."""

from typing import Annotated

from rich.text import Text
from typer import Argument, Option

from sift.cli.output import AsJson, Stack, print_json, say, say_beside
from sift.cli.search import Safety
from sift.errors import InputError
from sift.operations.classify import ClassifyRequest
from sift.settings import environment
from sift.text.plain import one_line

# On a stack these name files inside the function's asset, which cannot be opened from here.
_OWN_FILES = {"SIFT_EMBEDDED_MODEL": "embedded model", "SIFT_LLM_PROMPT": "prompt"}


def explain(
    url: Annotated[str, Argument(help="The result's address.")],
    title: Annotated[str, Option(help="Its title, which the judges weigh too.")] = "",
    description: Annotated[str, Option(help="The text that the search engine showed.")] = "",
    caller: Annotated[str, Option(help="Whose overrides apply.")] = "local",
    safety: Safety = None,
    read: Annotated[bool, Option("--read", help="Fetch the page and judge it on that.")] = False,
    stack: Stack = None,
    as_json: AsJson = False,
) -> None:
    """Show, stage by stage, why one result gets its action."""
    from sift.manage.explain import explain as stages_of
    from sift.wiring import build_pipeline

    item = {"url": url, "title": title, "description": description}
    request = ClassifyRequest.parse({"results": [item], "safety": safety, "read": int(read)})
    if not request.results[0].address:
        raise InputError(f"'{one_line(url, 80)}' is not an http or https URL.")
    stages = dict(stages_of(build_pipeline(_variables(stack)), request, caller))
    if as_json:
        print_json(stages)
    else:
        for stage, words in stages.items():
            say_beside(Text(stage.ljust(max(map(len, stages)) + 2), "bold"), words)


def _variables(stack: str | None) -> dict[str, str]:
    if not stack:
        return environment()
    from sift.manage.stack import find_stack, function_variables

    variables, here = function_variables(find_stack(stack)), environment()
    for name, what in _OWN_FILES.items():
        if not variables.pop(name, None):
            continue
        if name in here:
            variables[name] = here[name]
        else:
            warning = (
                f"warning: The stack has its own {what}, but this uses the shipped one, so the"
                f" verdict may differ. Set {name} to your copy of the file."
            )
            say(warning, "yellow", stderr=True)
    return variables
