"""The Lambda entry point that rebuilds the retraction index: daily, and on the first deployment."""

from typing import Any

from sift.api.telemetry import logger
from sift.retractions.update import update_from_network
from sift.settings import environment, load_settings
from sift.transport.cloudformation import tell_cloudformation
from sift.wiring import build_index_store


def lambda_handler(event: dict[str, Any], context: Any) -> None:
    """A failure is raised, so that Lambda tries twice more and the alarm sounds."""
    if "ResponseURL" in event:
        # Answered first, so that a slow or failed download cannot hold up or undo a deployment.
        tell_cloudformation(event, "retraction-index")
        if event["RequestType"] == "Delete":
            return
    settings = load_settings(environment())
    store = build_index_store(settings, attempts=3)
    summary = update_from_network(store, settings.retractions_url, settings.europe_pmc_url)
    logger.info("The retraction index was rebuilt", extra=summary)
