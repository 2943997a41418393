"""An audit for a person: the totals, then the problems, worst first, and then what is fine."""

from collections.abc import Iterator

from rich.text import Text

from sift.cli.claims import claim_lines
from sift.cli.output import console, print_lines
from sift.cli.results import ACTION_STYLES, NOT_READ, closing, looks, tier_mix, warnings
from sift.cli.wrapping import copyable, hang, wrap
from sift.models.evidence import counted
from sift.operations.audit.findings import Audit, AuditedLink, Place
from sift.operations.audit.summary import describe_reference, headlines
from sift.references.check import Reference
from sift.text.plain import one_line

_ALARMS = {"dead": "bold white on red", "unreachable": "bold red"}
_FIRST_FEW = 5


def print_audit(audit: Audit) -> None:
    out = console()
    width = out.width
    for line in headlines(audit):
        print_lines(out, wrap(Text(line, "bold"), width))
    if audit.links:
        print_lines(out, [*tier_mix(audit.outcome, width), Text()])
    print_lines(out, _problems(audit, width))
    print_lines(out, _the_rest(audit, width))
    if audit.links:
        # The totals have said what the hints on claims would.
        topics = {**audit.outcome.hints_by_topic, "claims": []}
        print_lines(
            out, closing(audit.outcome, [h for each in topics.values() for h in each], width)
        )


def _problems(audit: Audit, width: int) -> Iterator[Text]:
    links = [link for link in audit.links_worst_first() if link.is_a_problem]
    grave = [link for link in links if link.item.flag or link.existence == "dead"]
    for link in grave:
        yield from _link(link, audit, width)
    for reference, place in audit.doubtful_references():
        yield from _reference(reference, audit.where(place), width)
    for claim in audit.claims_worst_first():
        if claim.is_a_problem or audit.outcome.request.verbosity == "full":
            yield from claim_lines(claim.checked, audit.sources, width, audit.where(claim.place))
    for link in links[len(grave) :]:
        yield from _link(link, audit, width)
    if audit.unresolved:
        listed = _first_few([(one_line(text, 30), at) for text, at in audit.unresolved], audit)
        yield from [*wrap(Text.assemble(("No source for: ", "bold"), listed), width), Text()]


def _first_few(named: list[tuple[str, Place]], audit: Audit) -> str:
    shown = [f"{name} ({audit.where(place)})" for name, place in named[:_FIRST_FEW]]
    more = len(named) - len(shown)
    return ", ".join(shown) + f", and {more:,} more in --json" * bool(more)


def _the_rest(audit: Audit, width: int) -> Iterator[Text]:
    """A mere list of links has a line for each. In a report, those that are kept share one."""
    rest = [link for link in audit.links_worst_first() if not link.is_a_problem]
    in_full = audit.outcome.request.verbosity == "full"
    shown = [
        x
        for x in rest
        if in_full or not audit.claims or (x.item.action != "keep" and not x.never_cited)
    ]
    for link in shown:
        yield from _link(link, audit, width) if in_full else _in_brief(link, audit, width)
    if uncited := [link for link in audit.links if link.never_cited]:
        named = [(one_line(x.item.result.url, 60), x.place) for x in uncited]
        yield from wrap(Text.assemble(("Never cited: ", "bold"), _first_few(named, audit)), width)
    if len(shown) < len(rest):
        others = counted(len(rest) - len(shown), "other link")
        yield from wrap(
            Text(f"Not shown: {others}, and the claims with no fault. See --verbosity full."), width
        )
    if rest and not in_full:
        yield Text()


def _heading(link: AuditedLink, audit: Audit) -> Text:
    item, state = link.item, link.existence or ""
    name, colour, _ = looks(item)
    parts = [
        Text(audit.where(link.cited_at or link.place), "bold"),
        Text(f"{state.upper()} LINK", _ALARMS[state]) if state in _ALARMS else Text(),
        Text(item.action, ACTION_STYLES[item.action]),
        Text.assemble((name, colour), f" {item.weight:.2f}"),
        Text(f"page {state}") if state and state not in _ALARMS else Text(),
        Text("never cited" * link.never_cited),
    ]
    return Text(" · ").join(filter(None, parts))


def _in_brief(link: AuditedLink, audit: Audit, width: int) -> Iterator[Text]:
    address = Text(copyable(link.item.result.url), "dim")
    return iter(wrap(Text(" · ").join([_heading(link, audit), address]), width))


def _link(link: AuditedLink, audit: Audit, width: int) -> Iterator[Text]:
    item = link.item
    yield from wrap(_heading(link, audit), width)
    notes = [Text(copyable(item.result.url), "dim")]
    if target := item.leads_to:
        notes.append(Text(f"Leads to {copyable(target)}", "dim"))
    if item.page and item.page.status not in ("read", "not_found"):
        notes.append(Text(f"Not read: {NOT_READ[item.page.status]}.", "yellow"))
    if link.archive_url:
        notes.append(Text(f"The archive may have it: {copyable(link.archive_url)}"))
    elif audit.outcome.request.verbosity != "summary":
        notes.append(Text(one_line(item.verdict.reason, 1000)))
    for note in notes:
        yield from hang(Text("  "), note, width)
    for warning in warnings(item):
        yield from hang(Text("  ! ", warning.style), warning, width)
    yield Text()


def _reference(reference: Reference, place: str, width: int) -> Iterator[Text]:
    name, notes = describe_reference(reference)
    yield from wrap(Text.assemble((place, "bold"), " · ", (name, "bold red")), width)
    yield from hang(Text("  "), Text(one_line(reference.text, 400)), width)
    for note in notes:
        yield from hang(Text("  ! "), Text(one_line(note, 600)), width)
    yield Text()
