"""The doctor's checks on a running endpoint: what only a real gateway can prove."""

import uuid
from collections.abc import Callable
from time import sleep
from typing import Any

from sift.doctor.checks import CHECK_SECONDS, PROBE, Diagnosis
from sift.models.keys import SAFETY_KEY, Keys
from sift.text.plain import one_line
from sift.transport.deadline import Deadline
from sift.transport.http import Http, HttpResponse

NEW_KEY_MINUTES = 5
_RETRY_SECONDS = 10
_STALE_KEYS = "The function keeps the secret's keys for up to five minutes. Run this again then."


def check_endpoint(
    url: str,
    key: str | None,
    protected: bool,
    secret: Keys | None = None,
    announce: Callable[[str], None] | None = None,
) -> Diagnosis:
    """Tries the endpoint. `secret` holds the keys that it should use; `announce` reports a wait."""
    http = Http()

    def ask(method: str, route: str, **request: Any) -> HttpResponse:
        target = f"{url.rstrip('/')}/{route}"
        return http.fetch(method, target, Deadline.after(CHECK_SECONDS), **request)

    ask("GET", "health").checked("from /health")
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
    reply = _once_the_key_works(
        lambda: ask("POST", "classify", json={"results": [probe]}, headers=headers), announce
    )
    return _diagnose_answer(reply.json(), secret) if reply.status == 200 else _refused(reply)


def _once_the_key_works(
    ask: Callable[[], HttpResponse], announce: Callable[[str], None] | None
) -> HttpResponse:
    reply = ask()
    if announce and _is_too_new(reply):
        announce(
            f"A new key can take a few minutes to work. Waiting up to {NEW_KEY_MINUTES} minutes."
        )
    for _ in range(NEW_KEY_MINUTES * 60 // _RETRY_SECONDS):
        if not _is_too_new(reply):
            break
        sleep(_RETRY_SECONDS)
        reply = ask()
    return reply


def _is_too_new(reply: HttpResponse) -> bool:
    """The authorizer knows the key, but the usage plan does not yet. A wrong key gets 401."""
    return reply.status == 403 and b"too new" in reply.body


def _refused(reply: HttpResponse) -> Diagnosis:
    detail = f"HTTP {reply.status}: {one_line(reply.body.decode(errors='replace'), 200)}"
    if _is_too_new(reply):
        return Diagnosis(
            "fail", detail, "Run this again later, or revoke the key and make another."
        )
    if reply.status in (401, 403, 429):
        return Diagnosis("fail", detail, "Check SIFT_API_KEY, and that key's limits.")
    return Diagnosis("fail", detail, "The function's log names the cause.")


def _diagnose_answer(body: dict[str, Any], secret: Keys | None) -> Diagnosis:
    stats, safety = body.get("stats", {}), body.get("safety_check")
    mend = "The function's log names the cause. A key that you change is used within five minutes."
    # In a cascade the embedded judge gives a verdict anyway, so the calls are counted too.
    if stats.get("llm_ok") != stats.get("llm_calls"):
        return Diagnosis("fail", "It answers, but its call to the LLM failed.", mend)
    if not stats.get("vectorized") or safety == "failed":
        return Diagnosis("fail", "It answers, but its judge or its safety check failed.", mend)
    if secret and not secret.problem:
        if secret[SAFETY_KEY] and safety == "disabled":
            detail = f"The secret holds {SAFETY_KEY}, but the endpoint's safety check is disabled."
            return Diagnosis("fail", detail, _STALE_KEYS)
        if not secret[SAFETY_KEY] and safety == "ok":
            detail = f"The secret holds no {SAFETY_KEY}, but the endpoint still uses one."
            return Diagnosis("warn", detail, _STALE_KEYS)
    unchecked = " Its safety check is disabled." if safety == "disabled" else ""
    return Diagnosis("ok", f"It classified a result.{unchecked}")
