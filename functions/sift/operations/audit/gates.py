"""Whether an audit passes the gates that a build asks for."""

from collections import Counter
from collections.abc import Collection

from sift.models.claims import page_key
from sift.operations.audit.findings import FAULTY_CLAIMS, FAULTY_REFERENCES, Audit
from sift.references.check import NOT_LOOKED_UP


def fails(audit: Audit, gates: Collection[str]) -> bool:
    items = audit.outcome.fetched
    found = {
        "block": any(item.action == "block" for item in items),
        "tag": any(item.action != "keep" for item in items),
        "dead": any(link.archive_url for link in audit.links),
        "claim": audit.unresolved
        or any(c.checked["finding"] in FAULTY_CLAIMS for c in audit.claims),
        "reference": any(r.finding in FAULTY_REFERENCES for r, _ in audit.references),
    }
    return any(found[gate] for gate in gates)


def unmade_checks(audit: Audit, gates: Collection[str]) -> list[str]:
    """Why the gates cannot pass, although they found nothing."""
    outcome, states = audit.outcome, Counter(link.existence for link in audit.links)
    unreached = states["unreachable"]
    is_off = {
        "SIFT_PAGES is off, or --no-read was given": not audit.could_fetch
        and states["exists"] < len(audit.links)
    }
    on_actions = {
        "the safety check failed": outcome.safety_check == "failed",
        "the retraction check failed": outcome.retraction_check == "failed",
        "the LLM judge gave no verdict on some links": any(
            i.decision.lacks_the_llm for i in outcome.fetched
        ),
        "no page could be reached": 0 < unreached == len(audit.links),
    }
    lost = {
        page_key(x.item.result.url)
        for x in audit.links
        if x.archive_url or x.existence == "unreachable"
    }
    unchecked = [c.sentence for c in audit.claims if c.checked["finding"] == "not_checked"]
    lists_sources = any(document.report.entries for document in audit.documents)
    cites = bool(audit.links or lists_sources)
    checked = [r for r, _ in audit.references if r.reason != NOT_LOOKED_UP]
    needs = {
        "block": on_actions,
        "tag": on_actions,
        "dead": is_off | {f"{unreached:,} of the pages could not be reached": bool(unreached)},
        "claim": is_off
        | {
            "some claims cite a page that is dead or could not be reached": any(
                lost.intersection(map(page_key, s.urls)) for s in unchecked
            ),
            "no claim could be checked": cites and len(unchecked) == len(audit.claims),
            "the LLM gave no answer on some claims": bool(outcome.unjudged_claims),
        },
        "reference": {
            "SIFT_PAGES is off, or --no-read was given": bool(audit.references)
            and not audit.could_fetch,
            "no reference has an identifier, and --look-up was not given": bool(audit.references)
            and not checked,
            "a registry did not answer": any(r.failed for r, _ in audit.references),
        },
    }
    reasons = [why for gate in gates for why, applies in needs[gate].items() if applies]
    needs_links = gates and (set(gates) != {"reference"} or not checked)
    if needs_links and (audit.unresolved or lists_sources) and not audit.links:
        reasons.append("the report's citations have no addresses")
    return list(dict.fromkeys(reasons))
