"""`sift search`, `sift classify` and `sift read`."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Argument, Option

from sift.cli.bulk import judge_all, results_in
from sift.cli.output import AsJson, print_json
from sift.cli.results import print_results
from sift.errors import ConfigError
from sift.models.outcome import Outcome
from sift.models.requests import Request, SearchRequest
from sift.operations.classify import MAX_CLASSIFIED, ClassifyRequest
from sift.operations.read import ReadRequest
from sift.operations.reply import reply_to

Verbosity = Annotated[str | None, Option(help="full, concise (the default) or summary.")]
Safety = Annotated[
    str | None, Option(help="The policy: lenient, standard (the default) or strict.")
]
MaxCharacters = Annotated[
    str | None, Option(metavar="N", help="The most text to give for each result. 0 gives none.")
]
Read = Annotated[str | None, Option(metavar="N", help="Read the first N pages, up to 10.")]
R = TypeVar("R", bound=Request)
_DOMAINS_HELP = "Domains, separated by commas. May be repeated."


def search(
    query: Annotated[list[str], Argument(help="What to search for.")],
    max_results: Annotated[
        str | None, Option(metavar="N", help="How many results, from 1 to 20. The default is 10.")
    ] = None,
    country: Annotated[str | None, Option(help="An ISO code, such as DE.")] = None,
    search_lang: Annotated[str | None, Option(help="An ISO code, such as ja.")] = None,
    verbosity: Verbosity = None,
    safety: Safety = None,
    profile: Annotated[str | None, Option(help="default, academic, dev or no_affiliate.")] = None,
    freshness: Annotated[str | None, Option(help="day, week, month, year or any.")] = None,
    topic: Annotated[str | None, Option(help="web (the default) or news.")] = None,
    since: Annotated[str | None, Option(help="The earliest date, as 2026-01-31.")] = None,
    until: Annotated[str | None, Option(help="The latest date.")] = None,
    read: Read = None,
    thorough: Annotated[
        bool,
        Option("--thorough", help="Read doubtful pages, and search again if results are poor."),
    ] = False,
    max_characters: MaxCharacters = None,
    include_domains: Annotated[list[str] | None, Option(help=_DOMAINS_HELP)] = None,
    exclude_domains: Annotated[list[str] | None, Option(help=_DOMAINS_HELP)] = None,
    as_json: AsJson = False,
) -> None:
    """Search the web and judge each result. SIFT_ENGINES chooses the engines."""
    lists = ",".join(include_domains or []), ",".join(exclude_domains or [])
    joined = {"query": " ".join(query), "include_domains": lists[0], "exclude_domains": lists[1]}
    request = request_from(SearchRequest, locals() | joined)
    _require_an_engine()
    _show(_run(request), as_json)


def classify(
    file: Annotated[
        Path,
        Argument(
            help="Results with url, title and description, as JSON, JSON Lines or CSV; a provider's"
            " reply; or a list of URLs. - is stdin."
        ),
    ],
    query: Annotated[str | None, Option(help="Choose the passages of text by this query.")] = None,
    read: Read = None,
    thorough: Annotated[bool, Option("--thorough", help="Read up to five doubtful pages.")] = False,
    max_characters: MaxCharacters = None,
    verbosity: Verbosity = None,
    safety: Safety = None,
    as_json: AsJson = False,
) -> None:
    """Judge results that you already have. Needs no key."""
    request = request_from(ClassifyRequest, locals() | {"results": []})
    request = request.model_copy(update={"results": results_in(file)})
    _show(_run(request) if len(request.results) <= MAX_CLASSIFIED else judge_all(request), as_json)


def read(
    urls: Annotated[list[str], Argument(help="Up to ten web pages or PDFs.")],
    query: Annotated[str | None, Option(help="Give only the passages that match this.")] = None,
    max_characters: MaxCharacters = None,
    offset: Annotated[
        str | None, Option(metavar="N", help="Start the text at this character.")
    ] = None,
    verbosity: Verbosity = None,
    safety: Safety = None,
    as_json: AsJson = False,
) -> None:
    """Read pages as Markdown, and judge each on what it holds. Needs no key."""
    _show(_run(request_from(ReadRequest, locals())), as_json)


def request_from(kind: type[R], arguments: dict[str, Any]) -> R:
    """The request that a command's arguments make. They have the names of its fields."""
    return kind.parse({name: arguments[name] for name in kind.model_fields})


def _require_an_engine() -> None:
    from sift.engines.catalog import ENGINES
    from sift.settings import environment

    if not environment().keys() & {"SIFT_ENGINES", "SIFT_SECRET", "BRAVE_API_KEY"}:
        ways = "".join(f"\n\n{engine.about.how_to_start}" for engine in ENGINES.values())
        raise ConfigError(
            f"No search engine is set up. Choose one:{ways}\n\nTo judge results that you already"
            " have, `sift classify` needs none of these."
        )


def _run(request: Request) -> Outcome:
    from sift.wiring import current_pipeline

    return current_pipeline().run(request)


def _show(outcome: Outcome, as_json: bool) -> None:
    if as_json:
        print_json(reply_to(outcome))
    else:
        print_results(outcome)
