"""The doctor's check on the account's access to a Claude model on Bedrock.

A call that works proves little: a first call may be let through while Bedrock tries to subscribe,
and calls are denied some minutes later if it could not.
"""

import re
from collections.abc import Iterator

from sift.doctor.checks import Diagnosis
from sift.errors import Fault
from sift.judges.llm.judge import LlmJudge
from sift.manage.stack import operator_client

_FORM = "An administrator must submit Anthropic's use-case form in the Bedrock console, once."
_SUBSCRIBE = (
    "Someone with aws-marketplace:Subscribe and aws-marketplace:ViewSubscriptions must call this"
    " model once, for example by running sift doctor. If you just did, run it again in 15 minutes."
)


def check_subscription(llm: LlmJudge | None) -> Iterator[Diagnosis]:
    if not llm or llm.backend.provider != "bedrock":
        return
    # The subscription is to the model, so an inference profile's prefix is dropped.
    if model := re.search(r"anthropic\.[^/]+$", llm.backend.model):
        yield _examine(model[0])


def _examine(model: str) -> Diagnosis:
    try:
        state = operator_client("bedrock").call("get_foundation_model_availability", modelId=model)
    except Fault as fault:
        mend = "You need the permission bedrock:GetFoundationModelAvailability."
        return Diagnosis("warn", f"It could not be checked: {fault.explain()}.", mend)
    if state.get("authorizationStatus") == "NOT_AUTHORIZED":
        return Diagnosis("fail", f"The account is not authorized to use {model}.", _FORM)
    status = state.get("agreementAvailability", {}).get("status")
    if status == "AVAILABLE":
        return Diagnosis("ok", f"The account is subscribed to {model}.")
    if status == "PENDING":
        detail = f"The subscription to {model} is being set up."
        return Diagnosis("warn", detail, "Run this again in 15 minutes.")
    detail = f"The account is not subscribed to {model} ({status}), so calls will be denied."
    return Diagnosis("fail", detail, f"{_FORM} {_SUBSCRIBE}")
