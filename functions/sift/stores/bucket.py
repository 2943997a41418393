"""An object in S3. The client is made on first use, because most requests never need it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sift.transport.s3 import S3


@dataclass
class BucketObject:
    bucket: str
    key: str
    timeout: float
    attempts: int

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}"

    def version(self) -> str | None:
        # To a role that may not list the whole bucket, S3 says 403 for a missing object. Listing
        # the one key tells "missing" from "forbidden".
        listing = self._s3.call("list_objects_v2", Bucket=self.bucket, Prefix=self.key, MaxKeys=1)
        found = {entry.get("Key"): entry.get("ETag") for entry in listing.get("Contents", [])}
        return found.get(self.key)

    def read(self) -> bytes:
        return self._s3.get(self.bucket, self.key)

    def write(self, data: bytes) -> None:
        self._s3.put(self.bucket, self.key, data)

    @cached_property
    def _s3(self) -> "S3":
        from sift.transport.s3 import S3

        return S3(self.timeout, self.attempts)
