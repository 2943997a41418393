"""An audit as one page that needs no network and runs no script."""

from collections import Counter
from typing import Any

from sift.claims.marking import marked_claim, marked_evidence, notes_on
from sift.operations.audit.findings import Audit
from sift.operations.audit.summary import describe_reference, headlines
from sift.rules.names import name_of
from sift.web.looks import templates


def audit_page(audit: Audit) -> str:
    return templates().get_template("audit.html").render(audit_context(audit))


def audit_context(audit: Audit) -> dict[str, Any]:
    return {
        "audit": audit,
        "headlines": list(headlines(audit)),
        "mix": Counter(name_of(link.item) for link in audit.links).most_common(),
        "numbered": {
            id(claim.sentence): (n, claim) for n, claim in enumerate(audit.claims, start=1)
        },
        "key_of": id,
        "marked_claim": marked_claim,
        "marked_evidence": marked_evidence,
        "notes_on": notes_on,
        "describe_reference": describe_reference,
    }
