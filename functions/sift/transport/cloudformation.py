"""Answering CloudFormation for a custom resource."""

import json
from typing import Any

from sift.transport.deadline import Deadline, retry_once
from sift.transport.http import Http


def tell_cloudformation(event: dict[str, Any], resource: str, failure: str = "") -> None:
    outcome = {"Status": "FAILED", "Reason": failure} if failure else {"Status": "SUCCESS"}
    echoed = {name: event[name] for name in ("StackId", "RequestId", "LogicalResourceId")}
    body = json.dumps({**outcome, **echoed, "PhysicalResourceId": resource})
    # The URL is signed for a request with no Content-Type.
    url, deadline = event["ResponseURL"], Deadline.after(20)
    retry_once(lambda: Http().fetch("PUT", url, deadline, content=body).checked(), deadline)
