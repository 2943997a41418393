"""The index, and the form in which it is stored: gzipped JSON."""

import gzip
import time
import zlib
from typing import Literal, Self

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from sift.errors import Fault
from sift.models.items import Notice


class Index(BaseModel):
    format: Literal[1] = 1
    built: int  # seconds since 1970
    papers: int  # how many the source named, including those that need no caution
    retracted: frozenset[str]  # DOIs and PMIDs
    concern: frozenset[str]
    pmcids: dict[str, str]  # each leads to the paper's PMID or DOI

    def notice(self, identifier: str) -> Notice | None:
        identifier = self.pmcids.get(identifier, identifier)
        if identifier in self.retracted:
            return "retracted"
        return "concern" if identifier in self.concern else None

    @property
    def age_in_days(self) -> int:
        return max(0, int(time.time()) - self.built) // 86_400

    def pack(self) -> bytes:
        # Neighbours in order share most of their letters, so sorting makes the file far smaller.
        document = self.model_dump() | {
            "retracted": sorted(self.retracted),
            "concern": sorted(self.concern),
            "pmcids": dict(sorted(self.pmcids.items())),
        }
        return gzip.compress(to_json(document))

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        try:
            return cls.model_validate_json(gzip.decompress(data))
        except (OSError, EOFError, zlib.error, ValidationError) as error:
            raise DamagedIndex from error


class DamagedIndex(Fault):
    def __init__(self) -> None:
        super().__init__("the index is damaged")
