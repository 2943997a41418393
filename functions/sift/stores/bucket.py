"""An object in S3. The client is made on first use, because most requests never need it."""

from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sift.transport.s3 import S3


class BucketObject:
    def __init__(self, bucket: str, key: str, timeout: float, attempts: int = 1) -> None:
        self._bucket = bucket
        self._key = key
        self._patience = timeout, attempts

    def __str__(self) -> str:
        return f"s3://{self._bucket}/{self._key}"

    def version(self) -> str | None:
        # To a role that may not list the whole bucket, S3 says 403 for a missing object. Listing
        # the one key tells "missing" from "forbidden".
        listing = self._s3.call("list_objects_v2", Bucket=self._bucket, Prefix=self._key, MaxKeys=1)
        found = {entry.get("Key"): entry.get("ETag") for entry in listing.get("Contents", [])}
        return found.get(self._key)

    def read(self) -> bytes:
        return self._s3.get(self._bucket, self._key)

    def write(self, data: bytes) -> None:
        self._s3.put(self._bucket, self._key, data)

    @cached_property
    def _s3(self) -> "S3":
        from sift.transport.s3 import S3

        return S3(*self._patience)
