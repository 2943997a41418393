"""A checked claim for a person to read. Even without colour, »« marks the figures that differ."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from rich.text import Text

from sift.claims.marking import Piece, marked_claim, marked_evidence, notes_on
from sift.cli.results import ACTION_STYLES, looks
from sift.cli.wrapping import copyable, hang, wrap
from sift.models.items import Item
from sift.text.invisible import visible
from sift.text.plain import one_line
from sift.types import CheckedClaim

FINDING_STYLES = {
    "supported": "green",
    "passage_found": "green",
    "not_checked": "yellow",
    "details_missing": "bold red",
    "not_found": "bold red",
    "contradicted": "bold white on red",
}
_STYLES = {"shared": "bold", "missing": "bold red", "rival": "bold yellow", "quote": "underline"}


def claim_lines(
    claim: CheckedClaim, sources: Mapping[str, Item], width: int, place: str = ""
) -> Iterator[Text]:
    """`sources` holds the results by their URL."""
    finding = Text(claim["finding"].replace("_", " "), FINDING_STYLES[claim["finding"]])
    yield from wrap(Text(" · ").join(filter(None, [Text(place, "bold"), finding])), width)
    yield from hang(Text("  "), _styled(marked_claim(claim)), width)
    yield from (line for note in notes_on(claim) for line in hang(Text("  ! "), Text(note), width))
    for url, excerpts in groupby(claim.get("evidence", []), lambda excerpt: excerpt.get("url")):
        for excerpt in excerpts:
            text = _styled(marked_evidence(claim, visible(excerpt["text"]).expandtabs(4)))
            yield from hang(Text("  │ ", "dim"), text, width, Text("  │ ", "dim"))
        if item := sources.get(url or ""):
            yield from hang(Text("  └ ", "dim"), _source(item), width)
    yield Text()


def _styled(pieces: list[Piece]) -> Text:
    return Text.assemble(
        *(
            (f"»{text}«" if mark in ("missing", "rival") else text, _STYLES.get(mark or "", ""))
            for text, mark in pieces
        )
    )


def _source(item: Item) -> Text:
    name, colour, _ = looks(item)
    title = one_line(item.subject.title, 100) or copyable(item.result.url)
    return Text.assemble(
        (item.action, ACTION_STYLES[item.action]), " · ", (name, colour), f" · {title}"
    )
