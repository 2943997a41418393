"""Judged results for a person to read, then a bar of their tiers and the hints.

Whatever a result says of itself stands behind a margin, `│`, so it cannot pass for sift's words.
"""

from collections import Counter
from collections.abc import Iterator

from rich.text import Text

from sift.cli.output import console, print_lines
from sift.cli.wrapping import copyable, hang, wrap
from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.models.pages import Content
from sift.models.requests import Request
from sift.rules.cautions import CAUTIONS
from sift.rules.names import name_of
from sift.text.invisible import visible
from sift.text.plain import one_line

_BAR_WIDTH = 60
# A colour, and a fill that tells neighbours apart where there is no colour.
_LOOKS = {
    "regulated": ("bright_green", "█"),
    "peer-reviewed": ("green", "▓"),
    "editorial": ("cyan", "▒"),
    "vendor": ("blue", "░"),
    "marketing": ("yellow", "▚"),
    "affiliate": ("red", "▄"),
    "farm": ("bright_red", "▀"),
    "ugc": ("magenta", "▌"),
    "unknown": ("bright_black", "·"),
    "preprint": ("green", "▞"),
    "satire": ("yellow", "~"),
}
ACTION_STYLES = {"keep": "green", "tag": "yellow", "block": "bold red"}
NOT_READ = {
    "unsafe": "it has a safety flag",
    "refused": "its address is private or blocked by an override, or SIFT_PAGES is off",
    "disallowed": "the site's robots.txt forbids it",
    "wall": "it is behind a login, a paywall or a bot check, or needs a browser",
    "unsupported": "it is not HTML, text or a PDF with text",
    "too_large": "it is too large",
    "timeout": "it did not arrive in time",
    "failed": "the site could not be reached, or answered with an error",
}
_SAFETY_NOTES = {"disabled": "disabled (set SAFE_BROWSING_API_KEY)"}


def looks(item: Item) -> tuple[str, str, str]:
    return (name := name_of(item)), *_LOOKS[name]


def print_results(outcome: Outcome) -> None:
    out = console()
    width, digits = out.width, len(str(max((item.rank for item in outcome.returned), default=0)))
    if query := outcome.listing.corrected_query:
        corrected = Text(f"Showing results for: {one_line(query, 500)}")
        print_lines(out, [*wrap(corrected, width), Text()])
    for item in outcome.returned:
        print_lines(out, _result(item, outcome.request, digits, width))
    print_lines(out, summary(outcome, width))


def _result(item: Item, request: Request, digits: int, width: int) -> Iterator[Text]:
    colour = looks(item)[1]
    indent = Text(" " * (digits + 3))
    bar, corner = (Text.assemble(" " * digits, (f" {mark} ", colour)) for mark in "│└")
    margin = Text.assemble(f"{item.rank:>{digits}}", (" │ ", colour))
    for line in _heading(item, request):
        yield from hang(margin, line, width, bar)
        margin = bar
    yield from hang(corner, _verdict(item, request), width)
    for warning in warnings(item):
        yield from hang(Text.assemble(indent, ("! ", warning.style)), warning, width)
    for note in _notes(item, request):
        yield from hang(indent, note, width)
    if text := _page_text(item, request):
        yield from hang(bar, text, width, bar)
        if item.page and item.page.next_offset:
            more = f"There is more: sift read URL --offset {item.page.next_offset}"
            yield from hang(corner, Text(more, "dim"), width)
        yield Text()


def _heading(item: Item, request: Request) -> Iterator[Text]:
    result = item.result
    if title := result.title or item.subject.title:
        yield Text(one_line(title, 1000), "bold")
    yield Text(copyable(result.url) if result.address else result.url, "dim")
    if request.verbosity == "full" and result.description:
        yield Text(result.description)


def _verdict(item: Item, request: Request) -> Text:
    name, colour, _ = looks(item)
    parts = [
        Text(item.action, ACTION_STYLES[item.action]),
        Text.assemble((name, colour), f" {item.weight:.2f}"),
    ]
    if request.verbosity != "summary":
        parts.append(Text(one_line(item.verdict.reason, 1000)))
    return Text(" · ").join(parts)


def warnings(item: Item) -> Iterator[Text]:
    if flag := item.flag:
        warning = "{threat}: {warning} {learn_more_url}\n{advisory}: {advisory_url}"
        yield Text(warning.format(**flag), "red")
    for code in item.cautions:
        yield Text(CAUTIONS[code].note, "yellow")


def _notes(item: Item, request: Request) -> Iterator[Text]:
    if target := item.leads_to:
        yield Text(f"Leads to {copyable(target)}", "dim")
    if item.copy_of:
        yield Text(f"The same story as {copyable(item.copy_of)}", "dim")
    if item.page and item.page.status not in ("read", "not_found"):
        yield Text(f"Not read: {NOT_READ[item.page.status]}.", "yellow")
    if request.verbosity == "full":
        for signal in item.signals:
            yield Text(one_line("{type}: {match} ({weight:.2f})".format(**signal), 1000), "dim")


def _page_text(item: Item, request: Request) -> Text | None:
    """The text to show under a result. An engine's excerpts are shown only when asked for."""
    if not (item.text and (item.page or request.max_characters or request.verbosity == "full")):
        return None
    content = item.page and item.page.content
    byline = _byline(content) if content else ""
    lines = visible(item.text).expandtabs(4).splitlines()
    return Text.assemble((byline and f"{one_line(byline, 1000)}\n", "dim"), "\n".join(lines))


def _byline(content: Content) -> str:
    is_revised = content.modified not in (None, content.published)
    updated = f"updated {content.modified}" if is_revised else None
    cut = "only the first part was read" if content.truncated else None
    return " · ".join(filter(None, [content.author, content.published, updated, cut]))


def summary(outcome: Outcome, width: int) -> Iterator[Text]:
    if outcome.returned:
        if not _page_text(outcome.returned[-1], outcome.request):  # which ends in a blank line
            yield Text()
        yield from tier_mix(outcome, width)
        yield Text()
    yield from closing(outcome, outcome.hints, width)


def closing(outcome: Outcome, hints: list[str], width: int) -> Iterator[Text]:
    for hint in hints:
        yield from hang(Text("• "), Text(hint), width)
    if not outcome.fetched and not outcome.listing.engine:
        return
    weight = outcome.aggregate["mean_authoritative_weight"]
    check = _SAFETY_NOTES.get(outcome.safety_check, outcome.safety_check)
    engine = f"Results from {outcome.listing.engine}. " if outcome.listing.engine else ""
    yield from wrap(Text(f"{engine}Mean weight {weight:.2f}. Safety check {check}.", "dim"), width)


def tier_mix(outcome: Outcome, width: int) -> list[Text]:
    bar, legend = Text(), [Text()]
    counts = Counter(map(name_of, outcome.fetched))
    length = min(_BAR_WIDTH, width - len(_LOOKS))  # rounding can add a cell for each kind
    for name, (colour, fill) in _LOOKS.items():
        if count := counts[name]:
            bar.append(fill * max(1, round(length * count / len(outcome.fetched))), colour)
            entry = Text.assemble((fill, colour), f" {name} {count}")
            if len(legend[-1]) + 2 + len(entry) > width:
                legend.append(Text())
            legend[-1].append("  " if legend[-1] else "").append(entry)
    return [bar, *legend]
