"""The doctor's check for variables that sift does not read. It never shows a value."""

import difflib
from collections.abc import Iterable, Iterator

from sift.api.oauth.resource import OAUTH_NAMES
from sift.doctor.checks import Diagnosis
from sift.settings import VARIABLE_NAMES

# Clients read SIFT_API_KEY and SIFT_URL, and a stack's authorizer the last.
_REAL = (*VARIABLE_NAMES, *OAUTH_NAMES, "SIFT_API_KEY", "SIFT_URL", "SIFT_KEYS_TABLE")


def check_variables(names: Iterable[str]) -> Iterator[Diagnosis]:
    by_stem = {name.removeprefix("SIFT_"): name for name in _REAL}
    for name in sorted(names):
        if name.upper().startswith("SIFT_") and name not in _REAL:
            stem = name.upper().removeprefix("SIFT_")
            (nearest,) = difflib.get_close_matches(stem, by_stem, n=1, cutoff=0)
            mend = f"The nearest real one is {by_stem[nearest]}."
            yield Diagnosis("warn", f"{name} is set, but sift does not read it.", mend)
