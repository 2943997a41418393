"""How often the passages hold the answer: `CLAIMS=folder make bench ONLY=passages`.

The folder holds `wice.jsonl.xz` (`claim`, `document`, `evidence_sets`, `label`) and
`questions.jsonl.xz` (`set`, `question`, `document`, `answers`), which people labelled.
"""

import json
import lzma
import os
from collections import defaultdict
from pathlib import Path
from statistics import mean

from bench.common import show
from sift.models.requests import TextWanted
from sift.rules.passages import page_text

LIMIT = 600
TARGETS = {"WiCE, supported": 0.82, "covidqa": 0.747}


def rows(name):
    with lzma.open(Path(os.environ["CLAIMS"], f"{name}.jsonl.xz"), "rt") as lines:
        return [json.loads(line) for line in lines]


def holds(text, wanted):
    return " ".join(wanted.split()) in " ".join(text.split())


def shown(row, text):
    """The share of a claim's supporting sentences in the text, by the set that it has most of."""
    return max(mean([holds(text, s) for s in each] or [0]) for each in row["evidence_sets"])


def passages(document, query):
    return page_text(document, TextWanted(LIMIT, query))[0]


def run(folder):
    if not os.environ.get("CLAIMS"):
        print("  Set CLAIMS to a folder of labelled claims; see bench/passages.py.")
        return
    found = defaultdict(list)
    for row in rows("wice"):
        if row["label"] != "unsupported":
            found[f"WiCE, {row['label']}"].append(
                shown(row, passages(row["document"], row["claim"]))
            )
    for row in rows("questions"):
        text = passages(row["document"], row["question"])
        found[row["set"]].append(any(holds(text, answer) for answer in row["answers"]))
    for name, hits in found.items():
        show(f"{name} ({len(hits)})", float(mean(hits)), at_least=TARGETS.get(name))
