"""A host whose root is the API: the operator's own domain, or a CloudFront distribution.

The stage's URL starts with /v1, and some MCP clients look for /.well-known/ only at a host's root.
"""

from aws_cdk import Aws, CfnOutput
from aws_cdk import aws_apigateway as apigateway
from aws_cdk import aws_certificatemanager as acm
from aws_cdk import aws_cloudfront as cloudfront
from aws_cdk import aws_cloudfront_origins as origins
from constructs import Construct

from infra.nag import accept


def own_domain(scope: Construct, api: apigateway.RestApi, name: str, certificate_arn: str) -> str:
    domain = apigateway.DomainName(
        scope,
        "Domain",
        domain_name=name,
        certificate=acm.Certificate.from_certificate_arn(scope, "Certificate", certificate_arn),
        endpoint_type=apigateway.EndpointType.REGIONAL,
        security_policy=apigateway.SecurityPolicy.TLS_1_2,
        mapping=api,
    )
    target = domain.domain_name_alias_domain_name
    CfnOutput(scope, "target-output", key="DomainTarget", value=target)
    return name


def cloudfront_domain(scope: Construct, api: apigateway.RestApi, stage: str) -> str:
    # Not `api.url`, which depends on the functions. They need this host's name: a cycle.
    origin = origins.HttpOrigin(
        f"{api.rest_api_id}.execute-api.{Aws.REGION}.{Aws.URL_SUFFIX}",
        origin_path=f"/{stage}",
        origin_ssl_protocols=[cloudfront.OriginSslPolicy.TLS_V1_2],
    )
    front = cloudfront.Distribution(
        scope,
        "Front",
        comment=f"{Aws.STACK_NAME}: the address at which people sign in to sift",
        default_behavior=cloudfront.BehaviorOptions(
            origin=origin,
            allowed_methods=cloudfront.AllowedMethods.ALLOW_ALL,
            cache_policy=cloudfront.CachePolicy.CACHING_DISABLED,
            # The gateway needs Authorization, and refuses any Host but its own.
            origin_request_policy=cloudfront.OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
            viewer_protocol_policy=cloudfront.ViewerProtocolPolicy.HTTPS_ONLY,
        ),
    )
    for rule, reason in {
        "CFR1": "Hosted assistants call from their makers' servers, wherever those are.",
        "CFR2": "The API behind it checks tokens and limits callers, and is itself public.",
        "CFR3": "Nothing is cached, so every request is in the API's access log.",
        "CFR4": "CloudFront's own certificate allows no choice. The domain setting gives TLS 1.2.",
    }.items():
        accept(front, rule, reason)
    return front.distribution_domain_name
