"""The Lambda entry point that rebuilds the retraction index: daily, and on the first deployment."""

import json
from typing import Any

from sift.api.telemetry import logger
from sift.retractions.update import update_from_network
from sift.settings import environment, load_settings
from sift.transport.deadline import Deadline, retry_once
from sift.transport.http import Http
from sift.wiring import build_index_store


def lambda_handler(event: dict[str, Any], context: Any) -> None:
    """A failure is raised, so that Lambda tries twice more and the alarm sounds."""
    if "ResponseURL" in event:
        # Answered first, so that a slow or failed download cannot hold up or undo a deployment.
        deadline = Deadline.after(20)
        retry_once(lambda: _tell_cloudformation(event, deadline), deadline)
        if event["RequestType"] == "Delete":
            return
    settings = load_settings(environment())
    store = build_index_store(settings, attempts=3)
    summary = update_from_network(store, settings.retractions_url, settings.europe_pmc_url)
    logger.info("The retraction index was rebuilt", extra=summary)


def _tell_cloudformation(event: dict[str, Any], deadline: Deadline) -> None:
    echoed = {name: event[name] for name in ("StackId", "RequestId", "LogicalResourceId")}
    body = json.dumps({"Status": "SUCCESS", "PhysicalResourceId": "retraction-index", **echoed})
    reply = Http().fetch("PUT", event["ResponseURL"], deadline, content=body)
    if reply.status != 200:
        raise reply.fault()
