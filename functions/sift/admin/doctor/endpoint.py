"""The doctor's checks on a running endpoint: what only a real gateway can prove."""

import uuid
from typing import Any

from sift.admin.doctor.checks import PATIENCE_SECONDS, PROBE, Diagnosis
from sift.parsing.text import one_line
from sift.transport.deadline import Deadline
from sift.transport.http import Http, Reply


def check_endpoint(url: str, key: str | None, protected: bool) -> Diagnosis:
    http = Http()

    def ask(method: str, route: str, **request: Any) -> Reply:
        target = f"{url.rstrip('/')}/{route}"
        return http.fetch(method, target, Deadline.after(PATIENCE_SECONDS), **request)

    if (health := ask("GET", "health")).status != 200:
        raise health.fault("from /health")
    if protected:
        refusal = ask("POST", "classify", json={"results": []})
        if refusal.status != 401 or "www-authenticate" not in refusal.headers:
            detail = f"A call with no key got HTTP {refusal.status}, not a 401 challenge."
            return Diagnosis("fail", detail, "Run `cdk deploy` again; the API has been changed.")
        if not key:
            mend = "Run `sift keys create NAME`, and set SIFT_API_KEY to the key."
            return Diagnosis("warn", "It is up and refuses strangers. No key was tried.", mend)
    # Fresh text misses the cache, so the function's own role has to reach the judge.
    probe = {**PROBE, "description": f"{PROBE['description']} {uuid.uuid4().hex[:8]}"}
    headers = {"Authorization": f"Bearer {key}"} if key and key.isascii() else {}
    return _judge_reply(ask("POST", "classify", json={"results": [probe]}, headers=headers))


def _judge_reply(reply: Reply) -> Diagnosis:
    if reply.status != 200:
        detail = f"HTTP {reply.status}: {one_line(reply.body.decode(errors='replace'), 200)}"
        return Diagnosis("fail", detail, "Check SIFT_API_KEY. A new key can take a minute to work.")
    body = reply.json()
    if not body.get("stats", {}).get("vectorized") or body.get("safety_check") == "failed":
        detail = "It answers, but its judge or its safety check failed."
        return Diagnosis("fail", detail, "The function's log names the cause.")
    return Diagnosis("ok", "It classified a result.")
