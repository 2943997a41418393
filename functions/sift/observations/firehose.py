"""Sending observations to the stack's Firehose stream."""

from sift.errors import Fault, InvalidReply
from sift.transport.aws import AwsService
from sift.transport.deadline import Deadline

MAX_RECORD_BYTES = 1_000_000


class FirehoseSink:
    name = "firehose"

    def __init__(self, firehose: AwsService, stream: str) -> None:
        self._firehose = firehose
        self._stream = stream

    def write(self, lines: list[bytes], deadline: Deadline) -> None:
        # Each record is billed as at least 5 KB, so a search's lines share as few as will fit.
        records = [b""]
        for line in lines:
            if len(records[-1]) + len(line) > MAX_RECORD_BYTES:
                records.append(b"")
            records[-1] += line
        reply = self._firehose.call(
            "put_record_batch",
            DeliveryStreamName=self._stream,
            Records=[{"Data": record} for record in records],
        )
        # A 200 can hide failures. A retry sends the whole search; queries count each id once.
        if reply.get("FailedPutCount"):
            raise Fault("records were refused")
        if len(reply.get("RequestResponses", [])) != len(records):
            raise InvalidReply
