"""An OpenAI-compatible endpoint and Bedrock Converse, refusing what the real ones refuse."""

import json
from urllib.parse import unquote

from sift.models.verdicts import TIERS

KEY = "llm-secret-key"
_NO_FORCED_TOOL = ("sonnet-5-5", "opus-5-5", "fable-5-1", "fable-5-2", "not-yet-released")
_THINKING_OFF = {"haiku-5-5": "disabled", "sonnet-5-5": "between_tools"}


def verdict(tier, **changes):
    return {
        "tier": tier,
        "editorial_standards": "high" if tier in TIERS[:3] else "low",
        "commercial_intent": "none" if tier in TIERS[:3] else "high",
        "self_promoting": False,
        "third_party": True,
        "domain_content_mismatch": False,
        "confidence": 0.9,
        "reason": "The fake judge says so",
        **changes,
    }


def chat_reply(content, finish_reason="stop"):
    choice = {"message": {"content": content, "refusal": None}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 1000, "completion_tokens": 50}}


def shown(message):
    """The fields that the judge was shown, which must be JSON inside one fence."""
    opening, data, closing = message.split("\n")
    assert opening in ("<result>", "<check>") and closing == f"</{opening[1:]}" and "<" not in data
    return json.loads(data)


def by_subdomain(fields):
    label = fields["domain"].split(".")[0]
    mismatch = "mismatch" in fields["url_path"]
    return verdict(label if label in TIERS else "ugc", domain_content_mismatch=mismatch)


def _is_portable(schema):
    bounded = any(
        {"minimum", "maximum", "maxLength"} & set(p) for p in schema["properties"].values()
    )
    complete = set(schema["required"]) == set(schema["properties"])
    return complete and schema["additionalProperties"] is False and not bounded


def _invalid(message):
    return 400, {"message": message}, {"x-amzn-errortype": "ValidationException"}


class Llm:
    def __init__(self):
        self.judge = by_subdomain
        self.rule = lambda fields: {"finding": "unclear", "quote": ""}
        self.agreement, self.authorization = "AVAILABLE", "AUTHORIZED"

    def _answer(self, fields):
        return self.rule(fields) if "claim" in fields else self.judge(fields)

    def chat(self, call):
        if call.headers.get("authorization") != f"Bearer {KEY}":
            return 401, {
                "error": {"message": f"Incorrect key: {call.headers.get('authorization')}"}
            }
        request = call.json
        schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
        refused = {"temperature", "n"} | ({"max_tokens"} if "gpt-6" in request["model"] else set())
        if refused & request.keys() or (schema and not _is_portable(schema)):
            return 400, {"error": {"code": "unsupported_value"}}
        answer = json.dumps(self._answer(shown(request["messages"][1]["content"])))
        status, reply = chat_reply(answer)
        if "tool_choice" in request:
            calls = [{"function": {"arguments": answer}}]
            reply["choices"][0]["message"] = {"content": None, "tool_calls": calls}
        return status, reply

    def bedrock(self, call):
        _, route, model, *_ = map(unquote, call.target.split("/"))
        if route == "model":
            return self._converse(call.json, model)
        assert route == "foundation-model-availability"
        if not model.startswith("anthropic."):  # it takes no inference profile
            return _invalid("The provided model identifier is invalid.")
        return 200, {
            "modelId": model,
            "agreementAvailability": {"status": self.agreement},
            "authorizationStatus": self.authorization,
            "entitlementAvailability": "AVAILABLE",
            "regionAvailability": "AVAILABLE",
        }

    def _converse(self, request, model):
        off = [{"thinking": {"type": how}} for name, how in _THINKING_OFF.items() if name in model]
        forced = "tool" in request.get("toolConfig", {}).get("toolChoice", {})
        if (
            model.startswith("anthropic.")
            or set(request["inferenceConfig"]) != {"maxTokens"}
            or request.get("additionalModelRequestFields") not in (off or [None])
        ):
            return _invalid("refused")
        if forced and any(name in model for name in _NO_FORCED_TOOL):
            return _invalid('tool_choice: type "tool" and "any" are not supported for this model.')
        answer = self._answer(shown(request["messages"][0]["content"][0]["text"]))
        tool = {"toolUse": {"toolUseId": "1", "name": "record_verdict", "input": answer}}
        blocks = [{"text": "Here it is."}, tool] if forced else [{"text": json.dumps(answer)}]
        return 200, {
            "output": {"message": {"role": "assistant", "content": blocks}},
            "stopReason": "tool_use" if forced else "end_turn",
            "usage": {"inputTokens": 100, "cacheReadInputTokens": 900, "outputTokens": 50},
        }
