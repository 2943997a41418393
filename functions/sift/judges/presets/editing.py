"""An operator's additions and removals."""

import re

from sift.errors import InputError
from sift.judges.presets.buckets import BUCKETS, STEP_ASIDE
from sift.judges.presets.index import Presets
from sift.stores.store import Store
from sift.text.plain import one_line
from sift.urls.address import is_institution, is_public_suffix, parse_url


def read_pattern(text: str) -> str:
    """`https://www.Example.com/Docs/` as `example.com/docs`."""
    address = parse_url(text.removeprefix("*."))
    pattern = "/".join((address.host, *address.segments)) if address else ""
    if not pattern or len(pattern) > 300 or re.search(r"[\s#\[\]\x00-\x1f\x7f-\x9f]", pattern):
        raise InputError(f"'{one_line(text, 80)}' is not a domain, or a domain with a path.")
    return pattern


def why_not_a_preset(host: str) -> str | None:
    if is_institution(host):
        return f"{host} is an academic or government host, whose pages are of many kinds."
    if is_public_suffix(host):
        return f"{host} is a public suffix: anyone can publish under it."
    return None


def add_preset(store: Store, text: str, bucket: str) -> str:
    pattern = read_pattern(text)
    if bucket not in BUCKETS:
        raise InputError(
            f"bucket must be one of {', '.join(BUCKETS)}. No preset can mark a host as affiliate,"
            " content_farm or unknown."
        )
    if objection := why_not_a_preset(pattern.partition("/")[0]):
        raise InputError(f"{objection} It cannot have a preset.")
    store.edit_preset(pattern, bucket)
    return pattern


def remove_preset(store: Store, text: str) -> str:
    """The removal is itself an entry, so that no upgrade or promotion brings the preset back."""
    pattern = read_pattern(text)
    host, *segments = pattern.split("/")
    entry = Presets(*store.read_presets()).entry_for(host, tuple(segments))
    if entry is None or entry.bucket == STEP_ASIDE:
        raise InputError(f"No preset covers {pattern}.")
    store.edit_preset(pattern, STEP_ASIDE)
    return pattern
