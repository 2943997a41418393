"""An override from what an operator typed."""

import re

from sift.errors import InputError
from sift.models.fields import one_of
from sift.models.overrides import ACTIONS, TIER_PREFIX, Override
from sift.models.verdicts import MAX_REASON_LENGTH, TIERS
from sift.rules.overrides import MAX_PATH_DEPTH
from sift.text.plain import one_line
from sift.urls.address import is_public_suffix, parse_url

_MAX_SUBJECT_LENGTH = 500


def read_subject(text: str) -> str:
    """`https://www.Example.com/Docs/` as `example.com/docs`."""
    text = text.strip()
    if text.lower().startswith(TIER_PREFIX):
        return TIER_PREFIX + one_of(TIERS, text[len(TIER_PREFIX) :], "The tier")
    shown = one_line(text, 80)
    bare = re.sub(r"^(https?://)?(\*?\.)?|/\*$", "", text, flags=re.I)
    address = parse_url(f"https://{bare}")
    subject = "/".join((address.host, *address.segments)) if address else ""
    if not address or re.search(r"[*@]", bare.partition("/")[0]) or not subject.isprintable():
        raise InputError(f"'{shown}' is not a domain, a domain with a path, or tier:NAME.")
    # Dropping any of these would widen the override to more than was meant.
    if "*" in subject or "?" in address.canonical or re.search(r"#|^[^/]*[^:]:\d+(/|$)", bare):
        raise InputError(
            f"'{shown}' has a wildcard, a query, a port or a #, which cannot be matched."
        )
    if bare.lower().startswith("www.") and is_public_suffix(address.host):
        raise InputError(f"'{shown}' would cover every site under {address.host}.")
    if len(subject) > _MAX_SUBJECT_LENGTH or len(address.segments) > MAX_PATH_DEPTH:
        raise InputError(f"'{shown}' is over 500 characters, or {MAX_PATH_DEPTH} folders deep.")
    return subject


def read_caller(name: str | None) -> str | None:
    name = (name or "").strip()
    return check_caller(name) if name else None


def check_caller(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._@-]{0,63}", name):
        raise InputError("A caller's name is 1-64 letters, digits and . _ @ - characters.")
    return name


def read_override(
    subject: str, action: str | None, tier: str | None, note: str | None, caller: str | None
) -> Override:
    action, tier, note = ((text or "").strip() for text in (action, tier, note))
    override = Override(
        read_subject(subject),
        one_of(ACTIONS, action, "The action") if action else None,
        one_of(TIERS, tier, "The tier") if tier else None,
        one_line(note, len(note)) or None,
        read_caller(caller),
    )
    if not (action or tier):
        raise InputError("An override needs an action, a tier, or both.")
    if tier and override.subject.startswith(TIER_PREFIX):
        raise InputError("An override on a tier takes an action, and no other tier.")
    if len(override.note or "") > MAX_REASON_LENGTH:
        raise InputError(f"A note becomes the reason, so it may be {MAX_REASON_LENGTH} characters.")
    return override
