"""A real Trino, the engine inside Athena, reading JSON lines as the Glue table describes them."""

import contextlib
import gzip
import json
import os
import re
import sys
import time
from pathlib import Path

import httpx
import trino

from tests.support import free_port, require, running

_FORMATS = {"org.apache.hive.hcatalog.data.JsonSerDe": "JSON"}


def _trino_type(hive):
    hive = re.sub(r"(\w+):", r'"\1" ', hive.replace("string", "varchar").replace("struct", "row"))
    return hive.replace("<", "(").replace(">", ")")


def _configure(folder, home, port):
    (folder / "plugins").mkdir(parents=True)
    (folder / "plugins" / "hive").symlink_to(home / "plugin" / "hive")
    (folder / "catalog").mkdir()
    files = {
        "node.properties": f"node.environment=test node.data-dir={folder}/data"
        " node.bind-ip=127.0.0.1 node.internal-address=127.0.0.1",
        # For a run this short, starting quickly matters more than running quickly.
        "jvm.config": "-Xmx2G -Xms1G -Xmn600M -XX:+UseSerialGC -XX:TieredStopAtLevel=1"
        " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
        " -Djdk.attach.allowAttachSelf=true",
        "config.properties": "coordinator=true node-scheduler.include-coordinator=true"
        f" http-server.http.port={port} discovery.uri=http://127.0.0.1:{port}"
        f" plugin.dir={folder}/plugins",
        "catalog/hive.properties": "connector.name=hive hive.metastore=file"
        f" hive.metastore.catalog.dir=file://{folder}/metastore hive.security=allow-all",
    }
    for name, settings in files.items():
        (folder / name).write_text(settings.replace(" ", "\n"))


def _partition(folder, lines):
    for number, line in enumerate(lines):
        day = folder / f"dt={json.loads(line)['ts'][:10]}"
        day.mkdir(parents=True, exist_ok=True)
        with gzip.open(day / f"part-{number % 2}.gz", "at") as file:
            file.write(line + "\n")


def _await_worker(run, table):
    """Trino says that it has started some seconds before its node will read a table."""
    for _ in range(120):
        with contextlib.suppress(trino.exceptions.TrinoQueryError):
            return run(f"SELECT max(id) FROM {table}")
        time.sleep(0.5)
    return run(f"SELECT max(id) FROM {table}")


@contextlib.contextmanager
def trino_engine(folder, table, lines):
    """A function that runs SQL with Athena's kind of parameters, for the fake Athena."""
    prefix = Path(require("trino-server")).resolve().parents[1]
    home, port = prefix / "opt" / "trino-server", free_port()
    _configure(folder / "etc", home, port)
    _partition(folder / "log", lines)
    command = [sys.executable, home / "bin" / "launcher.py", "run", "--etc-dir", folder / "etc"]
    variables = os.environ | {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}

    def is_up():
        return not httpx.get(f"http://127.0.0.1:{port}/v1/info").json()["starting"]

    def run(sql, parameters=()):
        if parameters:
            quoted = sql.replace("'", "''")
            sql = f"EXECUTE IMMEDIATE '{quoted}' USING {', '.join(parameters)}"
        cursor = trino.dbapi.connect(
            "127.0.0.1", port, "test", catalog="hive", schema="sift"
        ).cursor()
        rows = cursor.execute(sql).fetchall()
        return [(c.name, c.type_code.partition("(")[0]) for c in cursor.description or []], rows

    with running(command, is_up, seconds=240, env=variables):
        columns = table["StorageDescriptor"]["Columns"] + table["PartitionKeys"]
        declared = ", ".join(f'"{c["Name"]}" {_trino_type(c["Type"])}' for c in columns)
        serde = table["StorageDescriptor"]["SerdeInfo"]["SerializationLibrary"]
        run("CREATE SCHEMA sift")
        run(
            f"CREATE TABLE {table['Name']} ({declared}) WITH (format = '{_FORMATS[serde]}',"
            f" external_location = 'file://{folder}/log', partitioned_by = ARRAY['dt'])"
        )
        run(f"CALL system.sync_partition_metadata('sift', '{table['Name']}', 'ADD')")
        _await_worker(run, table["Name"])
        yield run
