"""The CloudFormation custom resource that copies the shipped presets into the table."""

import os
from typing import Any

from sift.errors import Fault
from sift.judges.presets.index import shipped_text
from sift.stores.dynamodb import DynamoStore
from sift.transport.aws import AwsService
from sift.transport.cloudformation import tell_cloudformation


def lambda_handler(event: dict[str, Any], context: Any) -> None:
    failure = ""
    if event["RequestType"] != "Delete":  # the table outlives the stack, presets and all
        store = DynamoStore(AwsService("dynamodb", 5, attempts=3), os.environ["SIFT_TABLE"])
        try:
            store.seed_presets(shipped_text())
        except Fault as fault:
            failure = fault.explain()
    tell_cloudformation(event, "shipped-presets", failure)
