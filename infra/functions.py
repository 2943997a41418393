"""The functions that share one asset, each granted only the calls that it makes."""

import hashlib
import re
from typing import cast

from aws_cdk import Aws, CfnResource, CustomResource, Duration
from aws_cdk import aws_dynamodb as dynamodb
from aws_cdk import aws_events as events
from aws_cdk import aws_events_targets as targets
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_s3 as s3
from constructs import Construct

from infra.asset import PYTHON_VERSION, build_asset
from infra.config import Config
from infra.nag import accept
from infra.observations import Observations, log_group
from infra.storage import Storage
from sift.judges.presets.index import shipped_text
from sift.retractions import INDEX_NAME
from sift.settings import RETRACTION_URL_NAMES
from sift.stores.counters import COUNTER_PREFIX
from sift.stores.dynamodb import PRESETS_KEY, VERDICT_PREFIX
from sift.stores.dynamodb_overrides import OVERRIDES_KEY

LOGICAL_ID = "SiftFunction"  # what `sam local invoke` is given


class Functions(Construct):
    def __init__(
        self, scope: Construct, name: str, config: Config, storage: Storage, log: Observations
    ) -> None:
        super().__init__(scope, name)
        self._config = config
        self._code = lambda_.Code.from_asset(str(build_asset(config)))
        self.search = self._search(storage, log)
        self.authorizer = self._function(
            "Authorizer",
            "sift.api.authorizer",
            {"SIFT_KEYS_TABLE": storage.keys.table_name},
            [_allow(["dynamodb:GetItem"], storage.keys.table_arn)],
        )
        self._seed_presets(storage.table)
        self.refresher = self._refresher(log.bucket) if config.retractions == "on" else None

    def _search(self, storage: Storage, log: Observations) -> lambda_.Function:
        config, table = self._config, storage.table
        verdicts = ["dynamodb:BatchGetItem", "dynamodb:BatchWriteItem"]
        grants = [
            _allow_keys(verdicts, table, f"{VERDICT_PREFIX}*"),
            _allow_keys(["dynamodb:Query"], table, PRESETS_KEY, f"{OVERRIDES_KEY}*"),
            _allow_keys(["dynamodb:UpdateItem"], table, f"{COUNTER_PREFIX}*"),
            _allow(["secretsmanager:GetSecretValue"], storage.secret.secret_arn),
            _allow(["firehose:PutRecordBatch"], log.stream.attr_arn),
        ]
        uses_bedrock = config.llm_provider == "bedrock" and config.judge != "embedded"
        models = _model_arns(config.model) if uses_bedrock and config.model else []
        if models:
            grants.append(_allow(["bedrock:InvokeModel"], *models))
        resources = {
            "SIFT_TABLE": table.table_name,
            "SIFT_STREAM": log.stream.ref,
            "SIFT_SECRET": storage.secret.secret_arn,
        }
        if config.retractions == "on":
            grants += _allow_index(["s3:GetObject"], log.bucket)
            resources["SIFT_BUCKET"] = log.bucket.bucket_name
        function = self._function(
            "Search",
            "sift.api.handler",
            config.variables() | resources,
            grants,
            seconds=config.deadline_seconds + 3,
            reserved=config.reserved_concurrency,
        )
        cast(lambda_.CfnFunction, function.node.default_child).override_logical_id(LOGICAL_ID)
        for arn in (arn for arn in models if ":*:" in arn):
            finding = f"IAM5[Resource::{arn.replace(Aws.PARTITION, '<AWS::Partition>')}]"
            accept(self, finding, "An inference profile routes to this one model in any region.")
        return function

    def _seed_presets(self, table: dynamodb.Table) -> None:
        seeder = self._function(
            "Seeder",
            "sift.judges.presets.seed",
            {"SIFT_TABLE": table.table_name},
            [_allow_keys(["dynamodb:PutItem"], table, PRESETS_KEY)],
            seconds=60,
        )
        digest = hashlib.sha256(shipped_text().encode()).hexdigest()
        self._run_on_deployment("ShippedPresets", seeder, Table=table.table_name, Digest=digest)

    def _refresher(self, bucket: s3.Bucket) -> lambda_.Function:
        variables = self._config.variables()
        shared = {name: variables[name] for name in RETRACTION_URL_NAMES}
        refresher = self._function(
            "Refresher",
            "sift.api.refresh",
            shared | {"SIFT_BUCKET": bucket.bucket_name},
            _allow_index(["s3:GetObject", "s3:PutObject"], bucket),
            seconds=900,
            memory_mb=1024,  # the download is held in memory
        )
        events.Rule(
            self,
            "DailyRefresh",
            schedule=events.Schedule.cron(hour="5", minute="17"),
            targets=[targets.LambdaFunction(refresher)],
        )
        # The name holds the format's version, so a new format is built at once too.
        self._run_on_deployment("FirstIndex", refresher, Index=INDEX_NAME)
        return refresher

    def _run_on_deployment(self, name: str, function: lambda_.Function, **properties: str) -> None:
        """CloudFormation runs it at first, and again whenever one of the properties changes."""
        run = CustomResource(self, name, service_token=function.function_arn, properties=properties)
        # CDK's own service_timeout is written as a string, which CDK then warns of.
        cast(CfnResource, run.node.default_child).add_property_override("ServiceTimeout", 300)

    def _function(
        self,
        name: str,
        module: str,
        environment: dict[str, str],
        grants: list[iam.PolicyStatement],
        seconds: int = 10,
        reserved: int | None = None,
        memory_mb: int | None = None,
    ) -> lambda_.Function:
        logs = log_group(self, f"{name}Logs")
        may_log = _allow(["logs:CreateLogStream", "logs:PutLogEvents"], logs.log_group_arn)
        role = iam.Role(
            self, f"{name}Role", assumed_by=iam.ServicePrincipal("lambda.amazonaws.com")
        )
        on_arm = self._config.architecture == "arm64"
        function = lambda_.Function(
            self,
            name,
            code=self._code,
            handler=f"{module}.lambda_handler",
            runtime=lambda_.Runtime(f"python{PYTHON_VERSION}", lambda_.RuntimeFamily.PYTHON),
            architecture=lambda_.Architecture.ARM_64 if on_arm else lambda_.Architecture.X86_64,
            memory_size=memory_mb or self._config.memory_mb,
            timeout=Duration.seconds(seconds),
            reserved_concurrent_executions=reserved,
            environment=environment,
            role=role,
            initial_policy=[may_log, *grants],
            log_group=logs,
        )
        accept(function, "L1", "The asset is built and tested for this runtime, good until 2029.")
        return function


def _model_arns(model: str) -> list[str]:
    here = f"arn:{Aws.PARTITION}:bedrock:{Aws.REGION}"
    project = f"{here}:{Aws.ACCOUNT_ID}:project/default"
    profile = re.fullmatch(r"(global|us|us-gov|eu|au|jp|apac|ca)\.(.+)", model)
    if not profile:
        return [f"{here}::foundation-model/{model}", project]
    regions = ("*", "") if profile[1] == "global" else ("*",)
    return [
        f"{here}:{Aws.ACCOUNT_ID}:inference-profile/{model}",
        *(
            f"arn:{Aws.PARTITION}:bedrock:{region}::foundation-model/{profile[2]}"
            for region in regions
        ),
        project,
    ]


def _allow(actions: list[str], *resources: str) -> iam.PolicyStatement:
    return iam.PolicyStatement(actions=actions, resources=list(resources))


def _allow_index(actions: list[str], bucket: s3.Bucket) -> list[iam.PolicyStatement]:
    """Grants on the retraction index alone, not on the observation log in the same bucket."""
    listing = _allow(["s3:ListBucket"], bucket.bucket_arn)
    listing.add_condition("StringEquals", {"s3:prefix": INDEX_NAME})
    return [_allow(actions, bucket.arn_for_objects(INDEX_NAME)), listing]


def _allow_keys(actions: list[str], table: dynamodb.Table, *partitions: str) -> iam.PolicyStatement:
    statement = _allow(actions, table.table_arn)
    statement.add_condition("ForAllValues:StringLike", {"dynamodb:LeadingKeys": list(partitions)})
    return statement
