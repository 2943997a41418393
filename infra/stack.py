"""The stack: its parts, and the outputs by which the `sift` command finds them."""

from aws_cdk import CfnOutput, Stack
from constructs import Construct

from infra.analytics import Analytics
from infra.config import Config
from infra.functions import Functions
from infra.gateway import Gateway
from infra.monitoring import Monitoring
from infra.observations import Observations
from infra.storage import Storage
from sift.manage.stack import Outputs


class SiftStack(Stack):
    def __init__(self, scope: Construct, config: Config) -> None:
        super().__init__(scope, config.stack_name, description="sift: search with source quality")
        storage = Storage(self, "Storage")
        log = Observations(self, "Observations", config)
        analytics = Analytics(self, "Analytics", config, log.bucket)
        functions = Functions(self, "Functions", config, storage, log)
        gateway = Gateway(self, "Gateway", config, functions)
        monitoring = Monitoring(self, "Monitoring", config, gateway.api, functions)
        outputs = Outputs(
            endpoint=gateway.api.url,
            secret=storage.secret.secret_arn,
            function=functions.search.function_name,
            table=storage.table.table_name,
            keys_table=storage.keys.table_name,
            usage_plan=gateway.plan.usage_plan_id,
            database=analytics.database.ref,
            workgroup=analytics.workgroup.ref,
        )
        for field, value in outputs._asdict().items():
            CfnOutput(self, f"{field}-output", key=Outputs.key(field), value=value)
        CfnOutput(self, "Bucket", value=log.bucket.bucket_name)
        CfnOutput(self, "AlarmTopic", value=monitoring.topic.topic_arn)
