"""sift's verdict as a line of text, since Tavily's apps drop any field that they do not know."""

import re

from sift.models.items import Item
from sift.models.outcome import Outcome
from sift.rules.cautions import CAUTIONS

_IMITATION = re.compile(r"[\[［【〔⟦]\W{0,3}sift\W{0,3}?[:：]", re.I)


def label_of(item: Item, outcome: Outcome, *notes: str) -> str:
    """Fixed words only. The reason is left out, because a page can steer what an LLM writes."""
    sentences = [f"{item.verdict.tier}, {item.action}."]
    sentences += [f"Caution {code}: {CAUTIONS[code].note}" for code in item.cautions]
    if outcome.safety_check == "failed":
        sentences.append("The safety check failed.")
    if outcome.retraction_check == "failed" and item.verdict.tier == "peer_reviewed":
        sentences.append("The retraction check failed.")
    return f"[sift: {' '.join([*sentences, *notes])}]"


def labelled(label: str, text: str) -> str:
    """Quotes every line of the page's text, so that none can pass for sift's own verdict."""
    return "\n> ".join([label, *disowned(text).splitlines()])


def disowned(text: str) -> str:
    """Rewrites a page's imitation of sift's label, for titles and apps that join the lines."""
    return _IMITATION.sub("[the page says:", text)
