"""What real MCP clients send, and what they make of the tools' definitions."""

import asyncio
import json
import subprocess

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes import brave
from tests.fakes.brave import parameters
from tests.support import SIFT, send, serving
from tests.test_mcp import message
from tests.test_requests import JSON

PAGE = "http://radon.example/guide"
SEARCH, CLASSIFY, READ = "search_vectorized", "classify_results", "read_pages"
NEEDED = {
    SEARCH: {"query": "basement radon"},
    CLASSIFY: {"results": [{"url": PAGE, "title": "Radon", "description": "A guide"}]},
    READ: {"urls": [PAGE]},
}
PLACEHOLDERS = [
    *(None, False, 0, "0", "", " ", "None", "null", "undefined", "N/A", {}),
    *([], [""], ["None"], [None], "[]", '[""]', '["null", ""]', "['None']"),
]


@pytest.fixture(autouse=True)
def world(upstreams, web):
    web.pages[PAGE] = "<title>Radon</title><p>" + "Radon is a gas. " * 900 + "<p>None is safe."


def tools():
    listed = send("POST", "/mcp", message("tools/list"))[1]["result"]["tools"]
    return {tool["name"]: tool for tool in listed}


def call(name, arguments):
    return send("POST", "/mcp", message("tools/call", name=name, arguments=arguments))[1]["result"]


def results(name, **options):
    reply = call(name, NEEDED[name] | options)
    assert not reply["isError"], reply
    return reply["structuredContent"]["results"]


def error(name, **options):
    reply = call(name, NEEDED[name] | options)
    assert reply["isError"]
    return reply["content"][0]["text"]


def asked(upstreams):
    return [parameters(call) for call in upstreams.calls["brave"]]


@pytest.mark.parametrize(
    "encode",
    [
        json.dumps,
        str,
        lambda value: json.dumps(json.dumps(value)),
        lambda value: "\n" + json.dumps(value, indent=2),
        lambda value: [json.dumps(part) for part in value],
    ],
    ids=["json", "python", "twice", "indented", "each part"],
)
@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        (SEARCH, "include_domains", ["site3.example", "site4.example"]),
        (SEARCH, "exclude_domains", ["site0.example"]),
        (CLASSIFY, "results", [{"url": PAGE, "title": "It's a gas"}, {"url": "http://b.example/"}]),
        (READ, "urls", [PAGE, "http://b.example/a,b"]),
    ],
)
def test_a_list_may_come_as_text(name, field, value, encode):
    assert results(name, **{field: encode(value)}) == results(name, **{field: value})


def test_lists_of_other_shapes():
    assert results(READ, urls=[json.dumps([PAGE, ""]), "None"]) == results(READ)
    assert results(CLASSIFY, results=NEEDED[CLASSIFY]["results"][0]) == results(CLASSIFY)
    assert len(results(SEARCH, include_domains=["N/A", "site2.example", ""])) == 1


def test_text_is_held_to_the_same_limits():
    assert "urls is not valid JSON" in error(READ, urls=f'["{PAGE}')
    assert "urls should have at least 1" in error(READ, urls="None")
    assert "32 levels" in error(CLASSIFY, results="[" * 50_000)
    assert "at most 30" in error(CLASSIFY, results=json.dumps([{"url": PAGE}] * 31))


@pytest.mark.parametrize("name", NEEDED)
def test_all_the_arguments_may_come_as_text(name):
    assert call(name, json.dumps(NEEDED[name]))["structuredContent"]["results"] == results(name)
    assert "is required" in call(name, "")["content"][0]["text"]
    broken = send("POST", "/mcp", message("tools/call", name=name, arguments='{"query'))[1]
    assert broken["error"]["code"] == -32602


@pytest.mark.parametrize("name", NEEDED)
def test_a_placeholder_leaves_an_option_unset(upstreams, name):
    options = tools()[name]["inputSchema"]["properties"].keys() - NEEDED[name].keys()
    expected = results(name)
    for placeholder in PLACEHOLDERS:
        assert results(name, **dict.fromkeys(options, placeholder)) == expected, placeholder
    assert all(each == asked(upstreams)[0] for each in asked(upstreams))


@pytest.mark.parametrize("word", ["any", "Auto", "*"])
def test_a_word_for_no_limit_is_not_a_filter(upstreams, word):
    filters = ("country", "search_lang", "since", "until", "include_domains", "topic", "profile")
    assert results(SEARCH, **dict.fromkeys(filters, word)) == results(SEARCH)
    assert asked(upstreams)[0] == asked(upstreams)[1]


def test_a_placeholder_is_not_a_page():
    for html in ("", "None", "N/A"):
        item = NEEDED[CLASSIFY]["results"][0] | {"html": html, "id": ""}
        assert results(CLASSIFY, results=[item]) == results(CLASSIFY)


def test_real_values_that_look_like_placeholders_stay(upstreams, env, monkeypatch):
    monkeypatch.setitem(brave._VALID, "country", str.isupper)
    env(SIFT_COUNTRY="DE")
    for query in ("None", "null", "0", "[]", '["a"]'):
        results(SEARCH, query=query)
        assert asked(upstreams)[-1]["q"] == query
    for country in ("NO", "NA", "all"):
        results(SEARCH, country=country, search_lang="no", include_domains=["na"])
        sent = asked(upstreams)[-1]
        assert sent["country"] != "DE" and sent["search_lang"] == "nb" and "site:na" in sent["q"]
        upstreams.calls.clear()
    assert results(CLASSIFY, results=[{"url": PAGE, "title": "null"}])[0]["title"] == "null"
    assert "text" in results(CLASSIFY, read=1)[0]
    assert "text" not in results(CLASSIFY, read=1, max_characters=0)[0]


@pytest.mark.parametrize("name", NEEDED)
def test_a_clients_own_fields_are_ignored_only_over_mcp(name):
    own = {"runId": 7, "thread": "t", "reason": "asked", "profile_id": "p", "_query": {}, "": 1}
    assert results(name, **own) == results(name)
    route = {SEARCH: "/search", CLASSIFY: "/classify", READ: "/read"}[name]
    assert send("POST", route, NEEDED[name] | {"runId": 7})[0] == 422


@pytest.mark.parametrize(
    "option",
    [{"max_results": 0}, {"country": "None"}, {"include_domains": '["a.example"]'}, {"read": []}],
)
def test_the_http_api_stays_strict(option):
    assert results(SEARCH, **option) is not None
    assert send("POST", "/search", NEEDED[SEARCH] | option)[0] == 422


@pytest.mark.parametrize("verbosity", ["summary", "concise", "full"])
def test_the_output_schema_allows_a_callers_id(verbosity):
    items = [{"url": PAGE, "id": each} for each in ("a", 0, "None")]
    reply = call(CLASSIFY, {"results": items, "verbosity": verbosity})["structuredContent"]
    assert [result["id"] for result in reply["results"]] == ["a", 0, "None"]
    schema = tools()[CLASSIFY]["outputSchema"]
    assert "id" in schema["properties"]["results"]["items"]["properties"]
    jsonschema.validate(reply, schema)


@pytest.mark.parametrize(
    ("name", "slip", "words"),
    [
        (SEARCH, "max_result", "mean max_results?"),
        (SEARCH, "excludeDomains", "mean exclude_domains?"),
        (SEARCH, "count", "mean max_results?"),
        (SEARCH, "time_range", "mean freshness?"),
        (SEARCH, "language", "mean search_lang?"),
        (SEARCH, "offset", "the fields are query"),
        (CLASSIFY, "raed", "mean read?"),
        (CLASSIFY, "Safety", "mean safety?"),
        (READ, "url", "mean urls?"),
        (READ, "max_chars", "mean max_characters?"),
    ],
)
def test_a_near_miss_is_named(name, slip, words):
    assert results(name, **{slip: None})
    text = error(name, **{slip: 3})
    assert f"'{slip}'" in text and words in text


@given(st.sampled_from([*NEEDED]), st.data())
def test_no_arguments_cause_a_server_fault(name, data):
    names = st.sampled_from([*tools()[name]["inputSchema"]["properties"]]) | st.text(max_size=8)
    values = JSON | JSON.map(json.dumps) | JSON.map(str) | st.text("[]{}'\",:1a", max_size=8)
    assert "content" in call(
        name, NEEDED[name] | data.draw(st.dictionaries(names, values, max_size=2))
    )


def test_a_client_of_2024_on_both_transports():
    hello = message("initialize", protocolVersion="2024-11-05", capabilities={})
    use = message("tools/call", name=READ, arguments={"urls": json.dumps([PAGE]), "turn": 1})
    lines = "\n".join(map(json.dumps, (hello, use)))
    done = subprocess.run([*SIFT, "mcp"], input=lines, capture_output=True, text=True)
    header = {"MCP-Protocol-Version": "2024-11-05"}
    posted = [send("POST", "/mcp", each, header)[1] for each in (hello, use)]
    for agreed, used in (posted, map(json.loads, done.stdout.splitlines())):
        assert agreed["result"]["protocolVersion"] == "2024-11-05"
        assert "Radon is a gas" in used["result"]["content"][0]["text"]


async def made_strict(url):
    from agents.mcp import MCPServerStreamableHttp, MCPUtil

    async with MCPServerStreamableHttp({"url": url}) as server:
        return [MCPUtil.to_function_tool(tool, server, True) for tool in await server.list_tools()]


def test_openais_strict_mode_leaves_every_option_a_neutral_value(upstreams, env):
    env(OPENAI_AGENTS_DISABLE_TRACING=1)
    with serving() as (url, _):
        converted = asyncio.run(made_strict(f"{url}/mcp"))
    assert [tool.name for tool in converted if tool.strict_json_schema] == [
        *NEEDED,
        "verify_claims",
    ]
    for tool in converted[: len(NEEDED)]:
        schema, needed = tool.params_json_schema, NEEDED[tool.name]
        options = {name: schema["properties"][name] for name in {*schema["required"]} - {*needed}}
        arguments = needed | {name: option["default"] for name, option in options.items()}
        if tool.name == CLASSIFY:
            arguments["results"] = [needed["results"][0] | {"html": "", "id": ""}]
        jsonschema.validate(arguments, schema)
        assert results(tool.name, **arguments) == results(tool.name)
        # Some clients hide `default` from the model, so the description has to say it too.
        for option in options.values():
            assert str(option["default"] or json.dumps(option["default"])) in option["description"]
    filled, bare = asked(upstreams)
    assert filled == bare and filled["q"] == "basement radon"
    assert not filled.keys() & {"freshness", "country", "search_lang", "goggles"}


def test_input_schemas_hold_only_what_gemini_takes():
    def check(schema):
        assert schema.keys() <= {
            *("type", "description", "default", "enum", "minimum", "maximum"),
            *("items", "maxItems", "properties", "required"),
        }
        assert isinstance(schema["type"], str) and all(schema.get("enum", []))
        if schema["type"] == "array":
            check(schema["items"])
        for field in schema["properties"].values() if schema["type"] == "object" else ():
            check(field)

    for tool in tools().values():
        check(tool["inputSchema"])


def test_the_definitions_stay_short():
    """docs/start/mcp.md gives their cost, and needs new figures if this bound moves."""
    assert len(json.dumps([*tools().values()], separators=(",", ":"))) < 9_900
