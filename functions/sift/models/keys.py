"""Providers' keys, by the name of their variable."""

from collections.abc import Mapping
from dataclasses import dataclass, field

SAFETY_KEY = "SAFE_BROWSING_API_KEY"
LLM_KEY = "SIFT_LLM_API_KEY"


@dataclass(frozen=True)
class Keys:
    """`problem` says why the keys could not be read, which is not the same as having none."""

    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    problem: str = ""
    how_to_set: str = "Set {name}, or choose another engine with SIFT_ENGINES."

    def __getitem__(self, name: str) -> str:
        """The key, or an empty string."""
        return self.values.get(name, "")
