"""A Cognito user pool as the issuer of tokens: its login page, and the clients that may use it."""

from aws_cdk import Acknowledgment, Aws, CfnResource, Duration, Fn, RemovalPolicy, Validations
from aws_cdk import aws_cognito as cognito
from constructs import Construct

from infra.nag import accept

# These clients use the URL of a document about themselves as their id. A policy takes five.
CLIENT_DOCUMENTS = [
    "https://claude.ai/oauth/mcp-oauth-client-metadata",
    "https://claude.ai/oauth/claude-code-client-metadata",
    "https://chatgpt.com/oauth/client.json",
    "https://chatgpt.com/oauth/*/client.json",
    "https://vscode.dev/oauth/client-metadata.json",
]
# Where a client may be sent back to if it is given the client id by hand, as Cursor must be.
CALLBACKS = [
    "http://localhost:8787/callback",  # Cursor and Claude Code
    "https://www.cursor.com/agents/mcp/oauth/callback",
    "https://claude.ai/api/mcp/auth_callback",
    "https://chatgpt.com/connector_platform_oauth_redirect",
    "http://127.0.0.1:33418/",  # VS Code
    "https://vscode.dev/redirect",
]


class Cognito(Construct):
    """The user pool. Clients cannot register, or anyone could add a callback and take tokens."""

    def __init__(self, scope: Construct, name: str, mcp_url: str, callbacks: list[str]) -> None:
        super().__init__(scope, name)
        self.pool = self._pool(mcp_url)
        self.issuer = self.pool.user_pool_provider_url
        # Cognito puts the URL in a token's audience only for a scope that is named after it.
        search = cognito.ResourceServerScope(
            scope_name="search", scope_description="Search and read the web through sift"
        )
        server = self.pool.add_resource_server(
            "Server", identifier=mcp_url, user_pool_resource_server_name="sift", scopes=[search]
        )
        allowed = cognito.OAuthScope.resource_server(server, search)
        self.oauth_scope = allowed.scope_name
        self.client = self._client(allowed, callbacks)
        self._add_login_page()
        self._add_known_clients()

    def _pool(self, mcp_url: str) -> cognito.UserPool:
        pool = cognito.UserPool(
            self,
            "Pool",
            feature_plan=cognito.FeaturePlan.ESSENTIALS,
            self_sign_up_enabled=False,
            sign_in_aliases=cognito.SignInAliases(email=True),
            sign_in_case_sensitive=False,
            # Otherwise a user could claim a colleague's address, and be enrolled in their place.
            keep_original=cognito.KeepOriginalAttrs(email=True),
            account_recovery=cognito.AccountRecovery.EMAIL_ONLY,
            password_policy=cognito.PasswordPolicy(
                min_length=12,
                require_lowercase=True,
                require_uppercase=True,
                require_digits=True,
                require_symbols=True,
            ),
            user_invitation=cognito.UserInvitationConfig(
                email_subject="You can now use sift",
                email_body=f"Add {mcp_url} to your assistant as a connector or MCP server."
                " When it asks you to sign in, use {username} and this temporary password,"
                " which lasts a week: {####}",
            ),
            removal_policy=RemovalPolicy.RETAIN,
        )
        accept(pool, "COG2", "An account can only search, within its own quota.")
        accept(pool, "COG8", "The Plus plan has no free tier, and an account can only search.")
        return pool

    def _client(self, scope: cognito.OAuthScope, callbacks: list[str]) -> cognito.UserPoolClient:
        """The app client. CDK's defaults would add the implicit grant and an account-edit scope."""
        return self.pool.add_client(
            "Client",
            generate_secret=False,
            auth_flows=cognito.AuthFlow(user_srp=True),
            prevent_user_existence_errors=True,
            refresh_token_validity=Duration.days(30),
            refresh_token_rotation_grace_period=Duration.seconds(30),
            o_auth=cognito.OAuthSettings(
                flows=cognito.OAuthFlows(authorization_code_grant=True),
                scopes=[scope],
                callback_urls=list(dict.fromkeys([*CALLBACKS, *callbacks])),
            ),
        )

    def _add_login_page(self) -> None:
        # The stack's UUID makes a prefix that is unique in the region and never contains "aws".
        prefix = f"sift-{Fn.select(2, Fn.split('/', Aws.STACK_ID))}"
        self.pool.add_domain(
            "Login",
            cognito_domain=cognito.CognitoDomainOptions(domain_prefix=prefix),
            managed_login_version=cognito.ManagedLoginVersion.NEWER_MANAGED_LOGIN,
        )
        cognito.CfnManagedLoginBranding(  # a client with no style has no login page
            self,
            "Branding",
            user_pool_id=self.pool.user_pool_id,
            client_id=self.client.user_pool_client_id,
            use_cognito_provided_values=True,
        )

    def _add_known_clients(self) -> None:
        policy = CfnResource(
            self,
            "KnownClients",
            type="AWS::Cognito::CIMDPolicy",
            properties={
                "UserPoolId": self.pool.user_pool_id,
                "ClientId": self.client.user_pool_client_id,
                "PolicyName": "assistants",
                "URLPatterns": CLIENT_DOCUMENTS,
            },
        )
        reason = "The type is newer than CDK's own list. cfn-lint knows it, and checks it."
        Validations.of(policy).acknowledge(
            Acknowledgment(id="CloudFormation-Validate::F3006", reason=reason)
        )
