"""The CloudFormation custom resource that copies the shipped presets into the table."""

import json
import os
from typing import Any

from sift.errors import Fault
from sift.judges.presets.index import shipped_text
from sift.stores.dynamodb import DynamoStore
from sift.transport.aws import AwsService
from sift.transport.deadline import Deadline, retry_once
from sift.transport.http import Http


def lambda_handler(event: dict[str, Any], context: Any) -> None:
    outcome = {"Status": "SUCCESS"}
    if event["RequestType"] != "Delete":  # the table outlives the stack, presets and all
        store = DynamoStore(AwsService("dynamodb", 5, attempts=3), os.environ["SIFT_TABLE"])
        try:
            store.seed_presets(shipped_text())
        except Fault as fault:
            outcome = {"Status": "FAILED", "Reason": fault.explain()}
    echoed = {name: event[name] for name in ("StackId", "RequestId", "LogicalResourceId")}
    body = json.dumps({**outcome, **echoed, "PhysicalResourceId": "shipped-presets"})
    deadline = Deadline.after(20)
    retry_once(lambda: _respond(event["ResponseURL"], body, deadline), deadline)


def _respond(url: str, body: str, deadline: Deadline) -> None:
    # The URL is signed for a request with no Content-Type.
    reply = Http().fetch("PUT", url, deadline, content=body)
    if reply.status != 200:
        raise reply.fault()
