"""A blob is one stored run of bytes: an object in a bucket, or a file on this machine."""

import base64
import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from sift.stores.files import LocalFile

if TYPE_CHECKING:
    from sift.transport.aws import AwsService


@dataclass
class BucketObject:
    """Its client is made on first use, because most requests never need it."""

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
        return bytes(self._s3.call("get_object", Bucket=self.bucket, Key=self.key)["Body"])

    def write(self, data: bytes) -> None:
        # Given no checksum, botocore would send the body in chunks with one at the end.
        digest = base64.b64encode(hashlib.sha256(data).digest()).decode()
        self._s3.call(
            "put_object", Bucket=self.bucket, Key=self.key, Body=data, ChecksumSHA256=digest
        )

    @cached_property
    def _s3(self) -> "AwsService":
        from sift.transport.aws import AwsService

        return AwsService("s3", self.timeout, self.attempts)


# `version()` changes with the contents, and is None while there are none. Failures raise `Fault`.
Blob = BucketObject | LocalFile
