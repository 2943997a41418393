"""Judged results as a table, a bar and the hints."""

from rich.text import Text

from sift.cli.output import console, table
from sift.models.cautions import NOTES
from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.models.verdicts import Tier
from sift.parsing.text import one_line

_BAR_WIDTH = 60
# A short name, a colour, and a fill that tells neighbours apart where there is no colour.
TIER_LOOKS: dict[Tier, tuple[str, str, str]] = {
    "regulated_primary": ("regulated", "bright_green", "█"),
    "peer_reviewed": ("peer-reviewed", "green", "▓"),
    "independent_editorial": ("editorial", "cyan", "▒"),
    "vendor_primary": ("vendor", "blue", "░"),
    "vendor_content_marketing": ("marketing", "yellow", "▚"),
    "affiliate": ("affiliate", "red", "▄"),
    "content_farm": ("farm", "bright_red", "▀"),
    "ugc": ("ugc", "magenta", "▌"),
    "unknown": ("unknown", "bright_black", "·"),
}
_ACTION_STYLES = {"keep": "green", "tag": "yellow", "block": "bold red"}
_NOT_READ = {
    "unsafe": "it has a safety flag",
    "refused": "its address is not a public web address, or SIFT_PAGES is off",
    "disallowed": "the site's robots.txt forbids it",
    "not_found": "there is no such page",
    "wall": "it is behind a login, a paywall or a bot check, or needs a browser",
    "unsupported": "it is not HTML, text or a PDF with text",
    "too_large": "it is too large",
    "timeout": "it did not arrive in time",
    "failed": "the site could not be reached, or answered with an error",
}
_SAFETY_NOTES = {"disabled": "disabled (set SAFE_BROWSING_API_KEY)"}


def print_results(outcome: Outcome) -> None:
    out = console()
    if outcome.listing.corrected_query:
        out.print(f"Showing results for: {outcome.listing.corrected_query}\n")
    for item in outcome.returned:
        _print_page(item)
    if outcome.returned:
        rows = [_row(item, outcome.request.verbosity) for item in outcome.returned]
        out.print(table(["#", "tier", "weight", "action", "domain", "reason"], rows))
        out.print()
        out.print(_tier_mix(outcome))
    for item in outcome.returned:
        if flag := item.flag:
            links = f"{flag.learn_more_url} {flag.advisory}: {flag.advisory_url}"
            out.print(f"! Result {item.rank}: {flag.warning} {links}", style="red")
    for hint in outcome.hints:
        out.print(f"• {hint}")
    weight = outcome.aggregate.mean_authoritative_weight
    check = _SAFETY_NOTES.get(outcome.safety_check, outcome.safety_check)
    engine = f"Results from {outcome.listing.engine}. " if outcome.listing.engine else ""
    out.print(f"{engine}Mean weight {weight:.2f}. Safety check {check}.", style="dim")


def _print_page(item: Item) -> None:
    page, out = item.page, console()
    if page is None or (page.status == "read" and not item.text):
        return
    out.print(f"[{item.rank}] {item.subject.title or item.result.url}", style="bold")
    if content := page.content:
        about = [page.final_url or item.result.url, content.author, content.published]
        out.print(" · ".join(filter(None, about)), style="dim", soft_wrap=True)
        # The margin keeps a page from passing its own words off as sift's.
        for line in Text(item.text).wrap(out, out.width - 2):
            out.print(Text("│ ", "dim") + line)
    else:
        out.print(f"Not read: {_NOT_READ[page.status]}.", style="yellow")
    if page.next_offset:
        out.print(f"There is more: sift read URL --offset {page.next_offset}", style="dim")
    out.print()


def _row(item: Item, verbosity: str) -> list[object]:
    vector, result = item.vector, item.result
    address = item.subject.address or result.address
    name, colour, _ = TIER_LOOKS[vector.tier]
    reason = Text(f"{item.flag.threat}! " if item.flag else "", "bold red")
    reason = Text.assemble(reason, "" if verbosity == "summary" else vector.reason)
    reason.append("".join(f"\n! {NOTES[code]}" for code in item.cautions), "yellow")
    if verbosity == "full":
        evidence = ["{type}: {match} ({weight:.2f})".format(**s) for s in vector.signals]
        lines = filter(None, [result.title, result.url, not item.page and item.text, *evidence])
        reason.append("".join(f"\n{line}" for line in lines), "dim")
    return [
        item.rank,
        Text(name, colour),
        vector.authoritative_weight,
        Text(item.action, _ACTION_STYLES[item.action]),
        address.host if address else one_line(result.url, 30),
        reason,
    ]


def _tier_mix(outcome: Outcome) -> Text:
    bar, legend = Text(), Text()
    for tier, (name, colour, fill) in TIER_LOOKS.items():
        if count := outcome.aggregate.tier_distribution[tier]:
            bar.append(fill * max(1, round(_BAR_WIDTH * count / len(outcome.fetched))), colour)
            legend.append(fill, colour).append(f" {name} {count}  ")
    legend.rstrip()
    return Text.assemble(bar, "\n", legend, "\n")
