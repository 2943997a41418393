"""OAuth: choosing the issuer of tokens, and telling the functions and the operator about it."""

from aws_cdk import CfnOutput
from constructs import Construct

from infra.cognito import Cognito
from infra.config import Config
from infra.functions import Functions
from sift.api.oauth.resource import Resource
from sift.manage.people import SignInOutputs
from sift.manage.stack import Outputs

DEFAULT_SCOPE = "search"


def add_sign_in(scope: Construct, config: Config, host: str, functions: Functions) -> Resource:
    url = f"https://{host}/mcp"
    if config.oauth == "cognito":
        cognito = Cognito(scope, "Cognito", url, config.oauth_callbacks)
        resource = Resource(cognito.issuer, url, cognito.oauth_scope, audience=url)
        ids = [cognito.pool.user_pool_id, cognito.client.user_pool_client_id]
    else:
        needed = config.oauth_scope or DEFAULT_SCOPE
        resource, ids = Resource(config.oauth, url, needed, config.oauth_audience or url), []
    for function in (functions.authorizer, functions.search):
        for name, value in resource.variables().items():
            function.add_environment(name, value)
    outputs = SignInOutputs(
        url, resource.issuer, functions.authorizer.log_group.log_group_name, *ids
    )
    for field, value in outputs._asdict().items():
        if value:
            CfnOutput(scope, f"{field}-output", key=Outputs.key(field), value=value)
    return resource
