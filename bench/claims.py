"""How often verify flags a claim: `CLAIMS=folder make bench ONLY=claims`.

The folder holds `wice.jsonl.xz` and `factcheck.jsonl.xz`, whose claims people labelled. Each line
has `claim`, `document`, `label` and, in WiCE, `evidence_sets`. With `OWN_LLM=1` the LLM that your
SIFT_ variables name is scored, at one call for each claim.
"""

import os
import random
import re
import time
from collections import Counter, defaultdict
from statistics import mean

import sift
from bench.common import OWN_SETTINGS, show
from bench.passages import rows, shown
from sift.claims.claim import Claim
from sift.claims.finding import Cited, find
from sift.claims.source import Source

FLAGS = ("details_missing", "not_found", "contradicted")
TARGETS = {
    "wice supported": {"at_most": 0.05},
    "wice partial": {"at_least": 0.32},
    "wice unsupported": {"at_least": 0.55},
}
FIGURE = re.compile(r"(?<![\w.,-])\d+(?:,\d{3})*(?:\.\d+)?(?![\w-]|[.,]\d)")


def verify(claim, document):
    return sift.verify([{"claim": claim[:1000], "text": document}])["claims"][0]


def changed(row, chance):
    """The claim with one figure that its page holds made wrong, and that figure."""
    held = [found for found in FIGURE.finditer(row["claim"]) if found[0] in row["document"]]
    if not held:
        return None
    found = chance.choice(held)
    if re.fullmatch(r"(19|20)\d\d", found[0]):
        wrong = str(int(found[0]) + chance.choice([-7, -3, -2, -1, 1, 2, 3, 7]))
    else:
        wrong = chance.choice([d for d in "123456789" if d != found[0][0]]) + found[0][1:]
    return row["claim"][: found.start()] + wrong + row["claim"][found.end() :], wrong


def show_labels(name):
    findings = defaultdict(Counter)
    for row in rows(name):
        findings[f"{name} {row['label']}"][verify(row["claim"], row["document"])["finding"]] += 1
    for label, counts in sorted(findings.items()):
        flagged = sum(counts[finding] for finding in FLAGS) / counts.total()
        show(f"{label} ({counts.total()}), flagged", flagged, **TARGETS.get(label, {}))
        if os.environ.get("OWN_LLM"):
            show(f"{label}, called supported", counts["supported"] / counts.total())


def show_made_faults(wice):
    chance, supported = random.Random(1), [row for row in wice if row["label"] == "supported"]
    others = [
        (row["claim"], chance.choice([o for o in wice if o["title"] != row["title"]]))
        for row in wice
    ]
    wrong_page = [verify(claim, other["document"])["finding"] in FLAGS for claim, other in others]
    show(f"paired with the wrong page ({len(others)}), flagged", mean(wrong_page), at_least=0.9)
    made = [(*change, row) for row in supported * 3 if (change := changed(row, chance))]
    named = [
        any(wrong in each for each in verify(claim, row["document"]).get("missing", []))
        for claim, wrong, row in made
    ]
    show(f"one figure changed ({len(made)}), named", mean(named), at_least=0.95)
    new = [
        ok for ok, (_, wrong, row) in zip(named, made, strict=True) if wrong not in row["document"]
    ]
    show(f"  of those, to one that is nowhere on the page ({len(new)})", mean(new))
    evidence = (verify(row["claim"], row["document"]).get("evidence", []) for row in supported)
    texts = ["\n".join(excerpt["text"] for excerpt in each) for each in evidence]
    show("supporting sentences shown", mean(map(shown, supported, texts)), at_least=0.82)


def show_cpu(wice):
    start = time.process_time()
    for row in wice:
        seen = Source(row["document"]).look_for(claim := Claim(row["claim"]), 600)
        find(claim, [Cited(None, seen)], 600)
    each = 1000 * (time.process_time() - start) / len(wice)
    show("CPU for a claim, with the splitting of its page", each, "ms", at_most=15)


def run(folder):
    if not os.environ.get("CLAIMS"):
        print("  Set CLAIMS to a folder of labelled claims; see bench/claims.py.")
        return
    if os.environ.get("OWN_LLM"):
        os.environ.update(OWN_SETTINGS)
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            if name not in OWN_SETTINGS:
                del os.environ[name]
    show_labels("factcheck")
    show_labels("wice")
    if not os.environ.get("OWN_LLM"):
        show_made_faults(rows("wice"))
        show_cpu(rows("wice"))
