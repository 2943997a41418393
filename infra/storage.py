"""The tables and the secret. All of them outlive the stack."""

from aws_cdk import RemovalPolicy, SecretValue
from aws_cdk import aws_dynamodb as dynamodb
from aws_cdk import aws_secretsmanager as secretsmanager
from constructs import Construct

from infra.nag import accept

# Never change this text, not even to name a new key. CloudFormation would write it over the
# operator's keys on the next deployment. An operator adds a new key to the secret by hand.
_PLACEHOLDER = '{"BRAVE_API_KEY": "", "SAFE_BROWSING_API_KEY": "", "SIFT_LLM_API_KEY": ""}'


class Storage(Construct):
    def __init__(self, scope: Construct, name: str) -> None:
        super().__init__(scope, name)
        self.table = self._table("Table", "pk", "sk", expiry="expires_at")
        # A table of its own, so that the search function has no way to the hashes.
        self.keys = self._table("Keys", "key_hash")
        self.secret = secretsmanager.Secret(
            self,
            "ProviderKeys",
            description="sift's provider keys. Fill them in after the first deployment.",
            secret_string_value=SecretValue.unsafe_plain_text(_PLACEHOLDER),
            removal_policy=RemovalPolicy.RETAIN,
        )
        accept(self.secret, "SMG4", "Brave and Google issue these keys; AWS cannot rotate them.")

    def _table(
        self, name: str, partition: str, sort: str | None = None, expiry: str | None = None
    ) -> dynamodb.Table:
        text = dynamodb.AttributeType.STRING
        return dynamodb.Table(
            self,
            name,
            partition_key=dynamodb.Attribute(name=partition, type=text),
            sort_key=dynamodb.Attribute(name=sort, type=text) if sort else None,
            time_to_live_attribute=expiry,
            billing_mode=dynamodb.BillingMode.PAY_PER_REQUEST,
            point_in_time_recovery_specification=dynamodb.PointInTimeRecoverySpecification(
                point_in_time_recovery_enabled=True
            ),
            removal_policy=RemovalPolicy.RETAIN,
        )
