"""`sift explain`."""

from typing import Annotated

from rich.text import Text
from typer import Argument, Option

from sift.cli.output import AsJson, Stack, print_json, say_beside
from sift.cli.search import Safety
from sift.errors import InputError
from sift.manage.stack import variables_of
from sift.operations.classify import ClassifyRequest
from sift.text.plain import one_line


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
    from sift.manage.explain import unlogged
    from sift.pipeline.timetable import Call
    from sift.wiring import build_pipeline

    item = {"url": url, "title": title, "description": description}
    request = ClassifyRequest.parse({"results": [item], "safety": safety, "read": int(read)})
    if not request.results[0].address:
        raise InputError(f"'{one_line(url, 80)}' is not an http or https URL.")
    pipeline = unlogged(build_pipeline(variables_of(stack)))
    outcome = pipeline.run(request, Call(caller))
    stages = dict(stages_of(pipeline, outcome, outcome.fetched[0]))
    if as_json:
        print_json(stages)
    else:
        for stage, words in stages.items():
            say_beside(Text(stage.ljust(max(map(len, stages)) + 2), "bold"), words)
