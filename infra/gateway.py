"""The REST API: bearer keys, a usage plan, CORS, JSON errors and access logs."""

import json
import re

from aws_cdk import Duration
from aws_cdk import aws_apigateway as apigateway
from constructs import Construct

from infra.config import Config
from infra.functions import Functions
from infra.host import cloudfront_domain, own_domain
from infra.nag import accept
from infra.observations import log_group
from infra.sign_in import add_sign_in
from sift.api.cors import EXPOSED_HEADERS
from sift.api.oauth.resource import METADATA_PATHS, Resource
from sift.api.paths import METHODS, OPEN_ROUTES
from sift.manage.keys import AUTHORIZER_CACHE_SECONDS
from sift.models.fields import split_list

OPEN = [path[1:] for path in OPEN_ROUTES]
PROTECTED = {path[1:]: [method] for path, method in METHODS.items() if path not in OPEN_ROUTES}
PROTECTED["mcp"] += ["GET", "DELETE"]  # MCP clients try these, and expect the handler's 405
STAGE = "v1"

_TYPE = apigateway.ResponseType
_NEEDS_KEY = "Send a valid key in the header Authorization: Bearer KEY."
_ERRORS = {
    "Unauthorized": (_TYPE.UNAUTHORIZED, "401", "unauthorized", _NEEDS_KEY),
    "UnknownKey": (_TYPE.INVALID_API_KEY, "403", "forbidden", "This key is revoked, or too new."),
    "NoRoute": (_TYPE.MISSING_AUTHENTICATION_TOKEN, "404", "not_found", "No such route or method."),
    "Throttled": (_TYPE.THROTTLED, "429", "rate_limited", "Too many requests. Slow down."),
    "Quota": (_TYPE.QUOTA_EXCEEDED, "429", "quota_spent", "This key has spent its monthly quota."),
    "TooLarge": (_TYPE.REQUEST_TOO_LARGE, "413", "too_large", "The request is too large."),
    "Timeout": (_TYPE.INTEGRATION_TIMEOUT, "504", "timeout", "sift did not answer in time."),
    "Other4xx": (_TYPE.DEFAULT_4_XX, None, "refused", "The gateway refused the request."),
    "Other5xx": (_TYPE.DEFAULT_5_XX, None, "internal", "The gateway or the function failed."),
}
_NEEDS_TOKEN = "Sign in, or send a valid key in the header Authorization: Bearer KEY."
_DENIED = (
    "You are signed in, but not allowed in. Ask whoever runs this sift to enrol you. A token also"
    " needs sift's scope, and works only on /mcp."
)
# The 403 has no WWW-Authenticate, or a person who is not enrolled would sign in again in vain.
_OAUTH_ERRORS = {
    "Unauthorized": (_TYPE.UNAUTHORIZED, "401", "unauthorized", _NEEDS_TOKEN),
    "Denied": (_TYPE.ACCESS_DENIED, "403", "forbidden", _DENIED),
}
_ERROR_HEADERS = {
    # The gateway would rename this header if it came from the function.
    "Unauthorized": {"WWW-Authenticate": "'Bearer realm=\"sift\"'"},
    "Throttled": {"Retry-After": "'1'"},
    "Quota": {"Retry-After": "'3600'"},
}
# No $context.identity.apiKey, and no data tracing: neither a key nor its hash is logged.
_ACCESS_LOG = {
    "request_id": "$context.requestId",
    "time": "$context.requestTime",
    "caller": "$context.authorizer.principalId",
    "ip": "$context.identity.sourceIp",
    "method": "$context.httpMethod",
    "route": "$context.resourcePath",
    "status": "$context.status",
    "latency_ms": "$context.responseLatency",
    "error": "$context.error.responseType",
}


class Gateway(Construct):
    def __init__(self, scope: Construct, name: str, config: Config, functions: Functions) -> None:
        super().__init__(scope, name)
        origins = _origins(config)
        metadata = [path[1:] for path in METADATA_PATHS if config.oauth != "off"]
        keyless = [(route, "GET") for route in (*OPEN, *metadata)]
        if origins:  # a browser's preflight carries no key
            keyless += [(route, "OPTIONS") for route in (*PROTECTED, *OPEN, *metadata)]
        modest = apigateway.MethodDeploymentOptions(
            throttling_rate_limit=5, throttling_burst_limit=10
        )
        self.api = apigateway.RestApi(
            self,
            "Api",
            rest_api_name=config.stack_name,
            endpoint_types=[apigateway.EndpointType.REGIONAL],
            api_key_source_type=apigateway.ApiKeySourceType.AUTHORIZER,
            cloud_watch_role=True,
            deploy_options=apigateway.StageOptions(
                stage_name=STAGE,
                access_log_destination=apigateway.LogGroupLogDestination(log_group(self, "Access")),
                access_log_format=apigateway.AccessLogFormat.custom(json.dumps(_ACCESS_LOG)),
                method_options={f"/{route}/{method}": modest for route, method in keyless},
            ),
        )
        self._add_routes(functions, keyless)
        self._add_errors(_cors_headers(origins), self._add_host(config, functions))
        self.plan = self.api.add_usage_plan(
            "Plan",
            api_stages=[apigateway.UsagePlanPerApiStage(stage=self.api.deployment_stage)],
            throttle={"rate_limit": config.rate_limit, "burst_limit": config.burst_limit},
            quota={"limit": config.monthly_quota, "period": apigateway.Period.MONTH},
        )
        logging_policy = "iam::aws:policy/service-role/AmazonAPIGatewayPushToCloudWatchLogs"
        for rule, reason in {
            "APIG2": "The handler validates. MCP clients must see its errors, not the gateway's.",
            "APIG3": "Keys and a usage plan guard it; a firewall may misread free-text queries.",
            "APIG6": "Access logs are on. Execution logs would show part of each key's hash.",
            "COG4": "Callers are programs with bearer keys, not Cognito users.",
            f"IAM4[Policy::arn:<AWS::Partition>:{logging_policy}]": "Access logs require it.",
        }.items():
            accept(self.api, rule, reason)

    def _add_routes(self, functions: Functions, keyless: list[tuple[str, str]]) -> None:
        handler = apigateway.LambdaIntegration(functions.search, allow_test_invoke=False)
        authorizer = apigateway.TokenAuthorizer(
            self,
            "Bearer",
            handler=functions.authorizer,
            results_cache_ttl=Duration.seconds(AUTHORIZER_CACHE_SECONDS),
        )
        for route, methods in PROTECTED.items():
            resource = self.api.root.resource_for_path(route)
            for method in methods:
                resource.add_method(method, handler, authorizer=authorizer, api_key_required=True)
        for route, method in keyless:
            public = self.api.root.resource_for_path(route).add_method(method, handler)
            accept(public, "APIG4", "It calls no provider, holds no secret, and is throttled.")
        # Where nothing is declared, the gateway reads Authorization as an AWS signature and
        # refuses a bearer key with 403. So the rest goes to the handler too, for its 404 or 405.
        self.api.root.add_resource("{proxy+}")
        below = [c for c in self.api.root.node.find_all() if isinstance(c, apigateway.Resource)]
        for path in (self.api.root, *below):
            path.add_method("ANY", handler, authorizer=authorizer, api_key_required=True)

    def _add_host(self, config: Config, functions: Functions) -> Resource | None:
        """The operator's domain, if there is one, and OAuth, if it is on."""
        host = None
        if config.domain and config.certificate_arn:
            host = own_domain(self, self.api, config.domain, config.certificate_arn)
        if config.oauth == "off":
            return None
        host = host or cloudfront_domain(self, self.api, STAGE)
        return add_sign_in(self, config, host, functions)

    def _add_errors(self, cors: dict[str, str], oauth: Resource | None) -> None:
        errors, headers = _ERRORS, _ERROR_HEADERS
        if oauth:
            errors = errors | _OAUTH_ERRORS
            headers = headers | {"Unauthorized": {"WWW-Authenticate": f"'{oauth.challenge()}'"}}
        for name, (kind, status, code, message) in errors.items():
            # One body serves every route, and Tavily's clients look for the message in `detail`.
            body = {"error": {"code": code, "message": message}, "detail": {"error": message}}
            self.api.add_gateway_response(
                name,
                type=kind,
                status_code=status,
                response_headers=(headers.get(name, {}) | cors) or None,
                templates={"application/json": json.dumps(body)},
            )


def _origins(config: Config) -> list[str]:
    """The allowed CORS origins, without entries such as `*`, which the function ignores too."""
    listed = split_list(config.environment.get("SIFT_ALLOWED_ORIGINS", ""))
    return [entry.rstrip("/") for entry in listed if re.fullmatch(r"null|[\w+.-]+://[^'*]+", entry)]


def _cors_headers(origins: list[str]) -> dict[str, str]:
    """CORS headers for gateway errors. They name the first origin: an echo would admit any."""
    if not origins:
        return {}
    return {
        "Access-Control-Allow-Origin": f"'{origins[0]}'",
        "Access-Control-Expose-Headers": f"'{EXPOSED_HEADERS}'",
        "Vary": "'Origin'",
    }
