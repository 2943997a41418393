"""What S3 needs beyond the other AWS services, since its bodies are streams."""

import base64
import hashlib

from botocore.exceptions import BotoCoreError

from sift.errors import InvalidReply
from sift.transport.aws import AwsService


class S3(AwsService):
    def __init__(self, timeout: float, attempts: int) -> None:
        super().__init__("s3", timeout, attempts)

    def get(self, bucket: str, key: str) -> bytes:
        try:
            return bytes(self.call("get_object", Bucket=bucket, Key=key)["Body"].read())
        except BotoCoreError as error:  # a wrong length or checksum
            raise InvalidReply(type(error).__name__) from error

    def put(self, bucket: str, key: str, data: bytes) -> None:
        # Given no checksum, botocore would send the body in chunks with one at the end.
        checksum = base64.b64encode(hashlib.sha256(data).digest()).decode()
        self.call("put_object", Bucket=bucket, Key=key, Body=data, ChecksumSHA256=checksum)
