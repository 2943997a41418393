"""The observation log: Firehose into a private bucket."""

from aws_cdk import Duration, RemovalPolicy
from aws_cdk import aws_iam as iam
from aws_cdk import aws_kinesisfirehose as firehose
from aws_cdk import aws_logs as logs
from aws_cdk import aws_s3 as s3
from constructs import Construct

from infra.config import Config
from infra.nag import accept

# The Glue table is built from these too. If the two disagreed, Athena would find no rows and say
# nothing.
LOG_PREFIX = "observations/"
PARTITION = "dt"
DATE_FORMAT = "yyyy-MM-dd"
RESULTS_PREFIX = "athena-results/"
_ERROR_PREFIX = "errors/"


def log_group(scope: Construct, name: str) -> logs.LogGroup:
    return logs.LogGroup(scope, name, retention=logs.RetentionDays.THREE_MONTHS)


class Observations(Construct):
    def __init__(self, scope: Construct, name: str, config: Config) -> None:
        super().__init__(scope, name)
        kept = Duration.days(config.retention_days)
        self.bucket = s3.Bucket(
            self,
            "Bucket",
            block_public_access=s3.BlockPublicAccess.BLOCK_ALL,
            encryption=s3.BucketEncryption.S3_MANAGED,
            enforce_ssl=True,
            removal_policy=RemovalPolicy.RETAIN,
            lifecycle_rules=[
                s3.LifecycleRule(prefix=LOG_PREFIX, expiration=kept),
                s3.LifecycleRule(prefix=_ERROR_PREFIX, expiration=kept),
                s3.LifecycleRule(prefix=RESULTS_PREFIX, expiration=Duration.days(7)),
                s3.LifecycleRule(abort_incomplete_multipart_upload_after=Duration.days(1)),
            ],
        )
        accept(self.bucket, "S1", "Only the stack's own roles and the operator touch it.")
        self.stream = firehose.CfnDeliveryStream(
            self,
            "Stream",
            delivery_stream_type="DirectPut",
            delivery_stream_encryption_configuration_input={"keyType": "AWS_OWNED_CMK"},
            extended_s3_destination_configuration=self._destination(),
        )

    def _destination(self) -> firehose.CfnDeliveryStream.ExtendedS3DestinationConfigurationProperty:
        errors = log_group(self, "DeliveryErrors")
        error_stream = errors.add_stream("S3")
        writes = iam.PolicyStatement(
            actions=["s3:PutObject", "s3:GetObject", "s3:AbortMultipartUpload"],
            resources=[self.bucket.arn_for_objects(f"{p}*") for p in (LOG_PREFIX, _ERROR_PREFIX)],
        )
        lists = iam.PolicyStatement(
            actions=["s3:GetBucketLocation", "s3:ListBucket", "s3:ListBucketMultipartUploads"],
            resources=[self.bucket.bucket_arn],
        )
        reports = iam.PolicyStatement(
            actions=["logs:PutLogEvents"], resources=[errors.log_group_arn]
        )
        role = iam.Role(
            self,
            "DeliveryRole",
            assumed_by=iam.ServicePrincipal("firehose.amazonaws.com"),
            inline_policies={"deliver": iam.PolicyDocument(statements=[writes, lists, reports])},
        )
        bucket = self.bucket.stack.resolve(self.bucket.bucket_arn)["Fn::GetAtt"][0]
        for prefix in (LOG_PREFIX, _ERROR_PREFIX):
            finding = f"IAM5[Resource::<{bucket}.Arn>/{prefix}*]"
            accept(role, finding, "Firehose names the objects under its own prefixes.")
        stream = firehose.CfnDeliveryStream
        return stream.ExtendedS3DestinationConfigurationProperty(
            bucket_arn=self.bucket.bucket_arn,
            role_arn=role.role_arn,
            prefix=f"{LOG_PREFIX}{PARTITION}=!{{timestamp:{DATE_FORMAT}}}/",
            error_output_prefix=f"{_ERROR_PREFIX}!{{firehose:error-output-type}}/",
            compression_format="GZIP",
            buffering_hints=stream.BufferingHintsProperty(interval_in_seconds=300, size_in_m_bs=64),
            cloud_watch_logging_options=stream.CloudWatchLoggingOptionsProperty(
                enabled=True,
                log_group_name=errors.log_group_name,
                log_stream_name=error_stream.log_stream_name,
            ),
        )
