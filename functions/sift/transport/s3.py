"""What S3 needs beyond the other AWS services, since its bodies are streams."""

import base64
import hashlib
import io
from collections.abc import Callable
from typing import Any

from botocore.exceptions import BotoCoreError

from sift.errors import InvalidReply
from sift.transport.aws import AwsService


class S3(AwsService):
    def __init__(self, timeout: float, attempts: int) -> None:
        super().__init__("s3", timeout, attempts)

    def get(self, bucket: str, key: str) -> bytes:
        self._on("after-call.s3.GetObject", _make_readable)
        try:
            return bytes(self.call("get_object", Bucket=bucket, Key=key)["Body"].read())
        except BotoCoreError as error:  # a wrong length or checksum
            raise InvalidReply(type(error).__name__) from error

    def put(self, bucket: str, key: str, data: bytes) -> None:
        self._on("before-send.s3.PutObject", _send_whole)
        # Given no checksum, botocore would send the body in chunks with one at the end.
        checksum = base64.b64encode(hashlib.sha256(data).digest()).decode()
        self.call("put_object", Bucket=bucket, Key=key, Body=data, ChecksumSHA256=checksum)

    def _on(self, event: str, handler: Callable[..., None]) -> None:
        self._client.get().meta.events.register_first(event, handler, unique_id=f"sift-{event}")


def _send_whole(request: Any, **_: Any) -> None:
    """botocore has wrapped the bytes in a file, and `Http` sends only bytes."""
    request.body = request.body.getvalue()


def _make_readable(http_response: Any, **_: Any) -> None:
    """The body has already arrived whole, but botocore hands it on as a file."""
    body = io.BytesIO(http_response.content)
    http_response.raw.read, http_response.raw.close = body.read, body.close
