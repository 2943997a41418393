"""Judged results as a table, a bar and the hints."""

from rich.text import Text

from sift.cli.output import console, table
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
_SAFETY_NOTES = {"disabled": "disabled (set SAFE_BROWSING_API_KEY)"}


def print_results(outcome: Outcome) -> None:
    out = console()
    if outcome.listing.corrected_query:
        out.print(f"Showing results for: {outcome.listing.corrected_query}\n")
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


def _row(item: Item, verbosity: str) -> list[object]:
    vector, result = item.vector, item.result
    name, colour, _ = TIER_LOOKS[vector.tier]
    reason = Text(f"{item.flag.threat}! " if item.flag else "", "bold red")
    reason = Text.assemble(reason, "" if verbosity == "summary" else vector.reason)
    if verbosity == "full":
        evidence = ["{type}: {match} ({weight:.2f})".format(**s) for s in vector.signals]
        lines = filter(None, [result.title, result.url, item.text, *evidence])
        reason.append("".join(f"\n{line}" for line in lines), "dim")
    return [
        item.rank,
        Text(name, colour),
        vector.authoritative_weight,
        Text(item.action, _ACTION_STYLES[item.action]),
        result.address.host if result.address else one_line(result.url, 30),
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
