"""How often a reference is called a mismatch: `REFERENCES=file make bench ONLY=references`.

The file is HALLMARK's rows as `.jsonl.xz`, each with BibTeX `fields` and a `label`. The rules were
tuned on the even rows, so the odd ones are the measure.
"""

import json
import lzma
import os
from statistics import mean

from bench.common import show
from sift.documents.load import load
from sift.inputs.files import UserFile
from sift.operations.audit.references import references_in
from tests.citation_styles import WITH_A_TITLE, WITH_NO_TITLE, record_of


def mismatches(written, recorded, style):
    """For each work, whether its entry in a report is a mismatch with the record beside it."""
    entries = (f"{n}. {style(w)} doi:10.5555/{n}" for n, w in enumerate(written, start=1))
    report = UserFile("report.md", "\n".join(["# References", *entries]).encode())
    references = [reference for reference, _ in references_in(load(report))]
    for reference, fields in zip(references, recorded, strict=True):
        reference.settle(record_of(fields))
    return [reference.finding == "mismatch" for reference in references]


def run(_):
    with lzma.open(os.environ["REFERENCES"], "rt") as lines:
        real = [row["fields"] for row in map(json.loads, lines) if row["label"] == "VALID"]
    # In the order of their titles, so that the next work is often on the same subject.
    works = sorted({w["title"].lower(): w for w in real[1::2]}.values(), key=lambda w: w["title"])
    others = [*works[1:], works[0]]
    show("Real references", len(works))
    for style in WITH_A_TITLE:
        own, wrong = (mean(mismatches(works, records, style)) for records in (works, others))
        show(f"{style.__name__}: against its own record", float(own), at_most=0.01)
        show(f"{style.__name__}: against another's", float(wrong), at_least=0.95)
    for style in WITH_NO_TITLE:
        accused = sum(mismatches(works * 2, works + others, style))
        show(f"{style.__name__}: against either", accused, at_most=0)
