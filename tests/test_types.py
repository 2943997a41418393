"""The Python API's types: what mypy makes of them, and that they say what the HTTP API says."""

import inspect
import re
import subprocess
import sys

import pytest
from pydantic import TypeAdapter

import sift
from sift.operations.table import OPERATIONS
from tests.support import ROOT, send

PROGRAM = """
import sift
from sift.types import Result

client, awaited = sift.Client(), sift.AsyncClient()
first: Result = sift.search("q", safety="strict", include_domains=("a.example",))["results"][0]
tier: str = client.classify({"results": []}, read=1)["results"][0]["quality"]["tier"]
sift.search("q", safety="strcit")  # wrong
client.search("q", safety="strcit")  # wrong
client.read("https://a.example", max_result=1)  # wrong
first["quality"]["teir"]  # wrong
awaited.search("q")["results"]  # wrong


async def main() -> None:
    (await awaited.search("q", topic="news"))["summary_hints"]
    await awaited.classify([], verbosity="terse")  # wrong
"""


def test_mypy_refuses_exactly_the_mistakes(tmp_path):
    (program := tmp_path / "program.py").write_text(PROGRAM)
    # The modules behind the clients are slow to check, and hold no public type.
    (settings := tmp_path / "mypy.ini").write_text(
        f"[mypy]\nstrict = True\nmypy_path = {ROOT / 'functions'}\nfollow_imports = silent\n"
        "[mypy-sift.wiring,sift.client.local,sift.client.remote]\nfollow_imports = skip\n"
    )
    command = [sys.executable, "-m", "mypy", "--config-file", settings, program]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    wrong = {n for n, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith("# wrong")}
    assert set(map(int, re.findall(r"program.py:(\d+): error", report))) == wrong, report


def shape(schema, definitions, optional=False):
    """Fields, types and choices. A field that may be absent is not told from one that is null."""
    if reference := schema.get("$ref"):
        return shape(definitions[reference.rpartition("/")[2]], definitions)
    if choices := schema.get("anyOf"):
        kept = [shape(c, definitions) for c in choices if not (optional and c == {"type": "null"})]
        return kept[0] if len(kept) == 1 else kept
    if fields := schema.get("properties"):
        optional = fields.keys() - set(schema.get("required", ()))
        return {
            name + "?" * (name in optional): shape(field, definitions, name in optional)
            for name, field in fields.items()
        }
    if "const" in schema or "enum" in schema:
        return set(schema.get("enum") or [schema["const"]])
    inner = schema.get("items") or schema.get("additionalProperties")
    return (schema["type"], shape(inner, definitions)) if inner else schema["type"]


def documented(part):
    document = send("GET", "/openapi.json")[1]
    content = part(document["paths"])["content"]["application/json"]["schema"]
    return shape(content, document["components"]["schemas"])


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_signatures_match_the_openapi_document(name):
    arguments = {}
    for parameter in inspect.signature(getattr(sift, name)).parameters.values():
        optional = parameter.default is None
        schema = TypeAdapter(parameter.annotation).json_schema()
        arguments[parameter.name + "?" * optional] = shape(schema, {}, optional)
    request = documented(lambda paths: paths[f"/{name}"]["post"]["requestBody"])
    assert arguments.keys() == request.keys()
    # A tool is shown only the plainest form of these.
    plainest = dict.fromkeys(("results", "claims"))
    assert arguments | plainest == request | plainest
