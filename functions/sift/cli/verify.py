"""`sift verify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sift.cli.output import AsJson, console, print_json, print_lines
from sift.cli.results import print_results
from sift.cli.search import Safety, Verbosity, request_from
from sift.errors import InputError
from sift.inputs.files import UserFile
from sift.operations.verify import VerifyRequest, verify_reply


def verify(
    claim: Annotated[str, Argument(help="One sentence, in quotes.")],
    urls: Annotated[list[str] | None, Argument(help="Up to five pages that it cites.")] = None,
    text: Annotated[
        Path | None, Option(help="A text file that is the source, instead of URLs. - is stdin.")
    ] = None,
    max_characters: Annotated[
        str | None, Option(metavar="N", help="The most evidence to give. The default is 600.")
    ] = None,
    verbosity: Verbosity = None,
    safety: Safety = None,
    as_json: AsJson = False,
) -> None:
    """Check that pages say what a sentence cites them for. Needs no key."""
    from sift.cli.claims import claim_lines
    from sift.wiring import current_pipeline

    if bool(urls) == bool(text):
        raise InputError("Give the claim in quotes, and then either its URLs or --text FILE.")
    claims = [{"claim": claim, "urls": urls, "text": text and _source_in(text)}]
    outcome = current_pipeline().run(request_from(VerifyRequest, locals()))
    if as_json:
        return print_json(verify_reply(outcome))
    out, sources = console(), {item.result.url: item for item in outcome.returned}
    print_lines(out, claim_lines(outcome.claims[0], sources, out.width))
    return print_results(outcome) if urls else None


def _source_in(path: Path) -> str:
    file = UserFile.read(path)
    if not (text := file.text()).strip():
        raise InputError(f"{file.name} is empty, so it cannot be the claim's source.")
    return text
