"""The Glue table over the log, an Athena workgroup, and the saved queries."""

from aws_cdk import Aws
from aws_cdk import aws_athena as athena
from aws_cdk import aws_glue as glue
from aws_cdk import aws_s3 as s3
from constructs import Construct

from infra.config import Config
from infra.observations import DATE_FORMAT, LOG_PREFIX, PARTITION, RESULTS_PREFIX
from sift.manage.reports.catalog import saved_queries
from sift.observations.schema import LOG_COLUMNS, TABLE

# Athena's guide recommends it over the OpenX one, which can return rows and nulls unpredictably.
_SERDE = "org.apache.hive.hcatalog.data.JsonSerDe"


class Analytics(Construct):
    def __init__(self, scope: Construct, name: str, config: Config, bucket: s3.IBucket) -> None:
        super().__init__(scope, name)
        self.database = glue.CfnDatabase(
            self,
            "Database",
            catalog_id=Aws.ACCOUNT_ID,
            database_input={"name": config.stack_name.lower().replace("-", "_")},
        )
        glue.CfnTable(
            self,
            "Table",
            catalog_id=Aws.ACCOUNT_ID,
            database_name=self.database.ref,
            table_input=_table(f"s3://{bucket.bucket_name}/{LOG_PREFIX}", config.retention_days),
        )
        self.workgroup = athena.CfnWorkGroup(
            self,
            "Workgroup",
            name=config.stack_name,
            recursive_delete_option=True,
            work_group_configuration=athena.CfnWorkGroup.WorkGroupConfigurationProperty(
                enforce_work_group_configuration=True,
                bytes_scanned_cutoff_per_query=config.scan_limit_gb * 10**9,
                result_configuration=athena.CfnWorkGroup.ResultConfigurationProperty(
                    output_location=f"s3://{bucket.bucket_name}/{RESULTS_PREFIX}",
                    encryption_configuration={"encryptionOption": "SSE_S3"},
                ),
            ),
        )
        for query in saved_queries().values():
            athena.CfnNamedQuery(
                self,
                query.name,
                name=query.name,
                description=query.title,
                query_string=query.sql,
                database=self.database.ref,
                work_group=self.workgroup.ref,
            )


def _table(location: str, retention_days: int) -> glue.CfnTable.TableInputProperty:
    column = glue.CfnTable.ColumnProperty
    projection = {
        "type": "date",
        "format": DATE_FORMAT,
        "range": f"NOW-{retention_days + 1}DAYS,NOW",
        "interval": "1",
        "interval.unit": "DAYS",
    }
    return glue.CfnTable.TableInputProperty(
        name=TABLE,
        table_type="EXTERNAL_TABLE",
        partition_keys=[column(name=PARTITION, type="string")],
        parameters={
            "classification": "json",
            "projection.enabled": "true",
            **{f"projection.{PARTITION}.{key}": value for key, value in projection.items()},
            "storage.location.template": f"{location}{PARTITION}=${{{PARTITION}}}/",
        },
        storage_descriptor=glue.CfnTable.StorageDescriptorProperty(
            location=location,
            columns=[column(name=name, type=kind) for name, kind in LOG_COLUMNS.items()],
            input_format="org.apache.hadoop.mapred.TextInputFormat",
            output_format="org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
            serde_info={"serializationLibrary": _SERDE},
        ),
    )
