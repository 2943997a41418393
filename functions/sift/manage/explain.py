"""What each stage concluded about one result, in plain words."""

import dataclasses
from collections.abc import Iterator

from sift.judges.embedded.features import extract
from sift.judges.embedded.judge import EmbeddedJudge
from sift.judges.embedded.model import LEARNED_TIERS, LinearModel
from sift.judges.presets.buckets import BUCKETS
from sift.judges.presets.index import Presets
from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.observations.observer import Observer
from sift.pipeline.pipeline import Pipeline
from sift.publishers import records
from sift.rules.cautions import CAUTIONS
from sift.rules.policy import policy_line
from sift.transport.deadline import Deadline

DECIDERS = {
    "override": "your override",
    "preset": "the preset",
    "cache": "the LLM, earlier",
    "llm": "the LLM",
    "embedded": "the embedded judge",
    "fallback": "no judge",
}
_RECORDS = {
    records.SATIRE: "The publisher says that it is satire.",
    records.STATE_CONTROLLED: "A government directs the publisher's reporting.",
    records.OPEN_TO_UPLOADS: "Anyone can publish here, so sift does not vouch for it.",
}
_SAFETY = {"ok": "Not listed.", "failed": "The check failed.", "disabled": "Not checked: no key."}


def unlogged(pipeline: Pipeline) -> Pipeline:
    """The real pipeline, but leaving nothing in the log."""
    silent = Observer([], pipeline.observer.provenance, keep_text=False)
    return dataclasses.replace(pipeline, observer=silent)


def explain(pipeline: Pipeline, outcome: Outcome, item: Item) -> Iterator[tuple[str, str]]:
    verdict, by = item.verdict, DECIDERS[item.decision.decided_by]
    yield "address", _address(item)
    listed = item.flag and f"Listed as {item.flag['threat']}."
    yield "safety", listed or _SAFETY[outcome.safety_check]
    if item.page:
        seen = [signal["match"] for signal in item.signals if signal["origin"] == "page"]
        yield "page", ". ".join([f"Its status is {item.page.status}", *seen]) + "."
    yield "override", _override(item)
    yield "preset", _preset(item, pipeline.presets.start(Deadline.after(10))())
    yield "publisher", _publisher(item)
    yield "top tiers", _top_tiers(item, pipeline.judges.embedded)
    yield "verdict", f"{verdict.tier}, decided by {by}: {verdict.reason}."
    notes = " ".join(f"{code}: {CAUTIONS[code].note}" for code in item.cautions)
    yield "cautions", notes or "None."
    action, line = policy_line(outcome.request.safety, item, outcome.safety_check)
    yield "action", f"{action}, because {line}. The weight is {item.weight:.2f}."


def _address(item: Item) -> str:
    if item.link.is_hidden:
        named = f" Its title names {item.subject.address.host}." if item.subject.address else ""
        return f"It is a redirect or short link whose target is not known.{named}"
    if item.subject.url == item.result.url:
        return f"{item.result.url} is not a wrapped link, and is judged as itself."
    return f"It leads to {item.subject.url}, and is judged as that."


def _override(item: Item) -> str:
    subjects = [signal["match"] for signal in item.signals if signal["origin"] == "operator"]
    if not (override := item.override):
        return "None applies."
    who = override.caller or "everyone"
    others = [f" The one on {s} sets the tier." for s in subjects if s != override.subject]
    return f"{override.subject} is {override.effect}, for {who}.{''.join(others)}"


def _preset(item: Item, presets: Presets) -> str:
    if not (entry := presets.entry_of(item.subject)):
        return "None covers this address."
    if why := presets.why_aside(entry, item.subject):
        return f"The preset on {entry.pattern} steps aside, because {why}."
    unused = "" if item.decision.decided_by == "preset" else " It was not the last word."
    return f"{entry.pattern} is {BUCKETS[entry.bucket].tier} ({entry.bucket}).{unused}"


def _publisher(item: Item) -> str:
    if not (address := item.subject.address):
        return "Not known."
    record = records.record_of(address.host)
    if record in records.ACCURATE:
        return f"sift vouches for it: it is listed under {record}, for its record of accuracy."
    if records.is_vouched_for(address.host):
        return "sift vouches for it: its suffix is restricted to governments or universities."
    return _RECORDS.get(record or "", "sift has no record of it, which says nothing against it.")


def _top_tiers(item: Item, embedded: EmbeddedJudge | None) -> str:
    if not item.subject.address:
        return "None, with no address to judge."
    chances = (embedded.model if embedded else LinearModel.load()).chances(extract(item.subject))
    top = sorted(zip(chances, LEARNED_TIERS, strict=True), reverse=True)[:3]
    shares = ", ".join(f"{tier} {chance:.0%}" for chance, tier in top)
    return f"From the address and snippet, the embedded judge gives {shares}."
