"""Starts MiniStack, with what it lacks for sift's stack. This runs in the emulator's own venv."""

import json
import re

import duckdb
from ministack import app
from ministack.services import apigateway_v1 as gateway
from ministack.services import athena
from ministack.services.cloudformation import provisioners

RESOURCES = provisioners._RESOURCE_HANDLERS
SECRET = "AWS::SecretsManager::Secret"
usage_keys = {}


def create_named_query(logical_id, properties, stack_name):
    made = json.loads(athena._create_named_query(properties)[2])
    return made["NamedQueryId"], made


def delete_named_query(physical_id, properties):
    athena._delete_named_query({"NamedQueryId": physical_id})


def create_secret(*arguments, original=RESOURCES[SECRET]["create"]):
    """On AWS, a Ref to a secret is its ARN."""
    _, attributes = original(*arguments)
    return attributes["Arn"], attributes


async def authorize(authorizer, event, *where, original=gateway._invoke_authorizer_lambda):
    """On AWS, the authorizer can name the key that the usage plan counts."""
    result = await original(authorizer, event, *where)
    usage_keys[event["authorizationToken"]] = result["body"].get("usageIdentifierKey")
    return result


def usage_key(headers):
    return usage_keys.get(gateway._header_ci(headers, "authorization"))


def start_query(request, original=athena._start_query_execution):
    sql = request["QueryString"]
    for parameter in request.get("ExecutionParameters", []):
        sql = sql.replace("?", parameter, 1)
    return original(request | {"QueryString": sql})


def read_table(table, files):
    """Takes the columns' types from Glue. Guessing them fails on a column that no record has."""
    columns = {c["Name"]: duckdb_type(c["Type"]) for c in table["StorageDescriptor"]["Columns"]}
    partitions = athena._hive_options(athena._path_partition_keys(table, files))
    return f"read_json({athena._sql_list(files)}, columns = {columns}, {partitions})"


def connect(database=":memory:", original=duckdb.connect):
    """DuckDB plays Athena. It is given a function that it lacks, and downloads no extensions."""
    connection = original(database, config={"autoinstall_known_extensions": False})
    connection.execute("CREATE MACRO array_join(a, s) AS array_to_string(a, s)")
    return connection


def duckdb_type(hive):
    if hive.startswith("array<"):
        return duckdb_type(hive[len("array<") : -1]) + "[]"
    return re.sub(r"(\w+):", r'"\1" ', hive).replace("<", "(").replace(">", ")")


RESOURCES["AWS::Athena::NamedQuery"] = {"create": create_named_query, "delete": delete_named_query}
RESOURCES[SECRET]["create"] = create_secret
gateway._invoke_authorizer_lambda = authorize
gateway._api_key_from_request = usage_key
athena._start_query_execution = start_query
athena._table_relation = read_table
duckdb.connect = connect
app._port_is_bindable = lambda host, port: False  # or it would listen on port 443
app.main()
