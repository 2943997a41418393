"""`sift search`, `sift classify` and `sift read`."""

from pathlib import Path
from typing import Annotated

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
    max_characters: MaxCharacters = None,
    include_domains: Annotated[list[str] | None, Option(help=_DOMAINS_HELP)] = None,
    exclude_domains: Annotated[list[str] | None, Option(help=_DOMAINS_HELP)] = None,
    as_json: AsJson = False,
) -> None:
    """Search the web and judge each result. SIFT_ENGINES chooses the engines."""
    fields = {
        "query": " ".join(query),
        "max_results": max_results,
        "country": country,
        "search_lang": search_lang,
        "verbosity": verbosity,
        "safety": safety,
        "profile": profile,
        "freshness": freshness,
        "topic": topic,
        "since": since,
        "until": until,
        "read": read,
        "max_characters": max_characters,
        "include_domains": ",".join(include_domains or []),
        "exclude_domains": ",".join(exclude_domains or []),
    }
    request = SearchRequest.parse(fields)
    _require_an_engine()
    _show(_run(request), as_json)


def classify(
    file: Annotated[
        Path,
        Argument(
            help="A JSON list of {url, title, description}, JSON Lines, or a provider's reply."
            " - is stdin."
        ),
    ],
    query: Annotated[str | None, Option(help="Choose the passages of text by this query.")] = None,
    read: Read = None,
    max_characters: MaxCharacters = None,
    verbosity: Verbosity = None,
    safety: Safety = None,
    as_json: AsJson = False,
) -> None:
    """Judge results that you already have. Needs no key."""
    fields: dict[str, object] = {
        "results": [],
        "query": query,
        "read": read,
        "max_characters": max_characters,
        "verbosity": verbosity,
        "safety": safety,
    }
    request = ClassifyRequest.parse(fields).model_copy(update={"results": results_in(file)})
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
    fields = {
        "urls": urls,
        "query": query,
        "max_characters": max_characters,
        "offset": offset,
        "verbosity": verbosity,
        "safety": safety,
    }
    _show(_run(ReadRequest.parse(fields)), as_json)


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
