import asyncio
import json
import os
import subprocess

import mcp
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes.brave import pages
from tests.support import ROOT, SIFT, require, send, serving, tiers
from tests.test_requests import JSON

MODERN = "2026-07-28"
META = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
}
SCENARIOS = {
    "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
    MODERN: [
        "server-stateless",
        "tools-list",
        "http-header-validation",
        "caching",
        "dns-rebinding-protection",
    ],
}
NOT_APPLICABLE = [
    # Each needs one of the suite's own diagnostic tools. The last two pass, untested, on a server
    # that answers an unknown tool with a result; the protocol asks for an error.
    "server-stateless:sep-2575-server-rejects-undeclared-capability",
    "server-stateless:sep-2575-missing-capability-http-400",
    "server-stateless:sep-2575-http-server-no-independent-requests-on-stream",
    "server-stateless:sep-2575-server-no-log-without-loglevel",
    # sift has no prompts or resources, and does not declare any.
    "caching:sep-2549-prompts-list-caching-hints",
    "caching:sep-2549-resources-list-caching-hints",
    "caching:sep-2549-resources-templates-list-caching-hints",
]


def message(method, **params):
    return {"jsonrpc": "2.0", "id": 0, "method": method, "params": params}


def headers(method, version=MODERN, **more):
    return {"MCP-Protocol-Version": version, "Mcp-Method": method, **more}


async def use_each_tool(server, options):
    async with mcp.Client(server, **options) as client:
        listed = await client.list_tools()
        assert [tool.name for tool in listed.tools] == [
            "search_vectorized",
            "classify_results",
            "read_pages",
            "verify_claims",
        ]
        # The client checks each result against the output schema.
        for verbosity in ("full", "concise", "summary"):
            found = await client.call_tool(
                "search_vectorized", {"query": "x", "verbosity": verbosity}
            )
            assert json.loads(found.content[0].text) == found.structured_content
            assert found.structured_content["results"][0]["safety_flag"]["threat"] == "MALWARE"
        judged = await client.call_tool("classify_results", {"results": pages("affiliate")})
        assert tiers(judged.structured_content) == ["affiliate"]
        opened = await client.call_tool("read_pages", {"urls": ["http://a.example/"]})
        assert opened.structured_content["results"][0]["text"].startswith("Radon is a gas.")
        refused = await client.call_tool("search_vectorized", {"query": "x", "max_results": 99})
        assert refused.is_error and "1 to 20" in refused.content[0].text
        return client.protocol_version


@pytest.mark.parametrize(("options", "version"), [({}, MODERN), ({"mode": "legacy"}, "2025-11-25")])
def test_the_official_client_over_http_and_stdio(llm, web, options, version):
    web.pages["http://a.example/"] = "<title>Radon</title><p>" + "Radon is a gas. " * 40
    llm.google.listed["site0.example/"] = [1]
    with serving() as (url, _):
        assert asyncio.run(use_each_tool(f"{url}/mcp", options)) == version
    stdio = mcp.StdioServerParameters(
        command=SIFT[0], args=[*SIFT[1:], "mcp"], env=dict(os.environ)
    )
    assert asyncio.run(use_each_tool(stdio, options)) == version


@pytest.mark.slow
def test_the_official_conformance_scenarios(env, tmp_path):
    env(NODE_COMPILE_CACHE=tmp_path / "compiled")  # each scenario starts the suite again
    suite = require(str(ROOT / "node_modules" / ".bin" / "conformance"))
    (baseline := tmp_path / "expected.yaml").write_text(json.dumps({"server": NOT_APPLICABLE}))
    with serving() as (url, _):
        for version, scenarios in SCENARIOS.items():
            for scenario in scenarios:
                command = [suite, "server", "--url", f"{url}/mcp", "--scenario", scenario]
                command += ["--spec-version", version, "--expected-failures", baseline]
                done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
                assert done.returncode == 0, done.stdout + done.stderr


def test_schemas_avoid_what_breaks_real_clients():
    for tool in send("POST", "/mcp", message("tools/list"))[1]["result"]["tools"]:
        assert not any(word in json.dumps(tool) for word in ('"$', "anyOf", "oneOf", "allOf"))
        assert "null" not in json.dumps(tool["inputSchema"])
        assert all(isinstance(p["type"], str) for p in tool["inputSchema"]["properties"].values())


@pytest.mark.parametrize(
    ("body", "sent", "status", "code"),
    [
        ("{", None, 400, -32700),
        (None, None, 400, -32700),
        ([message("ping")], None, 400, -32600),
        ({**message("ping"), "id": None}, None, 400, -32600),
        ({**message("ping"), "id": True}, None, 400, -32600),
        ({**message("ping"), "jsonrpc": "1.0"}, None, 400, -32600),
        (message(7), None, 400, -32600),
        ({**message("ping"), "params": [1]}, None, 200, -32602),
        (message("resources/list"), None, 200, -32601),
        (message("tools/call", name=["x"]), None, 200, -32602),
        (message("tools/call", name="classify_results", arguments=[]), None, 200, -32602),
        (message("tools/list"), headers("tools/list"), 400, -32602),
        (message("tools/list", _meta=META), headers("ping"), 400, -32020),
        (message("tools/list", _meta=META), headers("tools/list", "2030-01-01"), 400, -32020),
        (message("tools/call", name="a", _meta=META), headers("tools/call"), 400, -32020),
        (message("ping", _meta=META), headers("ping"), 404, -32601),
        (message("ping"), {"Origin": "https://evil.example"}, 403, -32600),
    ],
)
def test_malformed_messages_get_the_specified_error(body, sent, status, code):
    got, reply = send("POST", "/mcp", body, sent)
    assert (got, reply["error"]["code"]) == (status, code)


def test_the_transports_small_print(env):
    env(SIFT_ALLOWED_ORIGINS="https://a.example, https://b.example/")
    pong = send("POST", "/mcp", message("ping"), {"Origin": "https://b.example"})
    assert pong == (200, {"jsonrpc": "2.0", "id": 0, "result": {}})
    assert send("POST", "/mcp", {"jsonrpc": "2.0", "method": "notifications/initialized"}) == (
        202,
        None,
    )
    assert send("GET", "/mcp")[0] == send("DELETE", "/mcp")[0] == 405
    call = message("tools/call", name="classify_results", arguments={"results": []}, _meta=META)
    encoded = headers("tools/call", **{"Mcp-Name": "=?base64?Y2xhc3NpZnlfcmVzdWx0cw==?="})
    assert send("POST", "/mcp", call, encoded)[1]["result"]["resultType"] == "complete"


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("search_vectorized", {"query": "x"}, "Brave failed"),
        ("classify_results", {"results": pages(*["ugc"] * 31)}, "at most 30"),
        ("classify_results", {"results": {"organic": []}}, "must be a list"),
    ],
)
def test_faults_are_tool_errors(upstreams, name, arguments, words):
    upstreams.faults["brave"] = "500"
    result = send("POST", "/mcp", message("tools/call", name=name, arguments=arguments))[1][
        "result"
    ]
    assert result["isError"] and words in result["content"][0]["text"]
    assert "structuredContent" not in result


def test_stdout_holds_only_protocol_even_while_sift_warns(llm):
    llm.faults["llm"] = "500"
    call = message("tools/call", name="search_vectorized", arguments={"query": "x"})
    lines = ["not json", "", "x" * 3_000_000, json.dumps(call)]
    done = subprocess.run([*SIFT, "mcp"], input="\n".join(lines), capture_output=True, text=True)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert sorted(r.get("error", {}).get("code", 0) for r in replies) == [-32700, -32600, 0]
    assert "judge calls failed" in done.stderr


@given(
    st.sampled_from(["initialize", "tools/list", "tools/call", "server/discover"]),
    st.dictionaries(st.sampled_from(["name", "arguments", "protocolVersion", "_meta"]), JSON),
    JSON,
    st.booleans(),
)
def test_no_message_causes_a_server_fault(method, params, request_id, modern):
    body = {**message(method, **{"_meta": META, **params}), "id": request_id}
    status, reply = send("POST", "/mcp", body, headers(method) if modern else None)
    assert status < 500 and reply.get("error", {}).get("code") != -32603
