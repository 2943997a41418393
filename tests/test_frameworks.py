"""The examples in docs/start/python.md, with the real agent frameworks and scripted models."""

import json
import re

import pytest

import sift
from tests.fakes import brave
from tests.support import ROOT, serving

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/start/python.md").read_text(), re.S)
PAPER = "https://arxiv.org/abs/1706.03762"
CALLS = {
    "search": {"query": "air purifiers", "max_results": 3},
    "classify": {"results": [{"url": PAPER, "title": "A preprint", "description": ""}]},
    "read": {"urls": ["http://nowhere.example/gone"]},
    "verify": {"claims": [{"claim": "It holds 9 cars.", "text": "It holds 12 cars."}]},
}


@pytest.fixture(autouse=True)
def no_tracing(env, upstreams, web):
    env(OPENAI_AGENTS_DISABLE_TRACING="true", LANGSMITH_TRACING="false")


def pydantic_ai_model(shown):
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    def answer(messages, info):
        shown.update(
            {t.name: (t.description, t.parameters_json_schema) for t in info.function_tools}
        )
        if len(messages) == 1:
            return ModelResponse([ToolCallPart(*call) for call in CALLS.items()])
        return ModelResponse([TextPart(str([part.content for part in messages[-1].parts]))])

    return FunctionModel(answer)


def openai_agents_model(shown):
    from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

    def ask(call):
        """As strict mode demands, every option is sent."""
        shown.update({t.name: (t.description, t.params_json_schema) for t in call.tools})
        assert all(tool.strict_json_schema for tool in call.tools)
        return [
            function_call(name, dict.fromkeys(shown[name][1]["required"]) | given, call_id=name)
            for name, given in CALLS.items()
        ]

    def answer(call):
        return [assistant_message(str([item.get("output") for item in call.input]))]

    return ScriptedModel([ModelStep.respond(ask), ModelStep.respond(answer)])


def langchain_model(shown):
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult
    from langchain_core.utils.function_calling import convert_to_openai_function

    class Scripted(BaseChatModel):
        _llm_type = property(lambda self: "scripted")

        def bind_tools(self, tools, **_):
            for tool in map(convert_to_openai_function, tools):
                shown[tool["name"]] = (tool["description"], tool["parameters"])
            return self

        def _generate(self, messages, *_, **__):
            calls = [{"name": name, "args": given, "id": name} for name, given in CALLS.items()]
            message = AIMessage("", tool_calls=calls)
            if len(messages) > 1:
                message = AIMessage(str([message.content for message in messages]))
            return ChatResult(generations=[ChatGeneration(message=message)])

    return Scripted()


MODELS = {
    "from pydantic_ai ": pydantic_ai_model,
    "from agents ": openai_agents_model,
    "from langchain.": langchain_model,
}


@pytest.mark.parametrize("owner", ["sift", "sift.Client()", "sift.AsyncClient()"])
@pytest.mark.parametrize("framework", MODELS)
def test_a_model_is_told_of_each_tool_and_can_call_it(framework, owner, upstreams, capsys):
    (example,) = (example for example in EXAMPLES if framework in example)
    example = re.sub(r"sift\.(?=search|classify|read|verify)", f"{owner}.", example)
    if "Async" in owner:
        example = re.sub(
            r"agent\.invoke(.*)", r"__import__('asyncio').run(agent.ainvoke\1)", example
        )
    exec(example, {"model": MODELS[framework](shown := {})})

    said = capsys.readouterr().out
    words = ("ugc.site2.example", "peer_reviewed", "not_found", "details_missing")
    assert all(word in said for word in words), said
    (search,) = upstreams.calls["brave"]
    assert not {"freshness", "country", "goggles"} & brave.parameters(search).keys()
    assert shown.keys() == CALLS.keys()
    for description, schema in shown.values():
        assert "untrusted" in description
        assert "self" not in schema["properties"]
    assert "ISO code" in json.dumps(shown["search"])
    assert shown["classify"][1]["properties"]["results"]["items"]["properties"]["url"]


def test_the_recipe_corrects_a_wrong_figure(upstreams, web, capsys):
    url, said = "http://harbour.example/report", "The ferry carried 41,200 passengers in 2024."
    web.pages[url] = f"<title>Harbour</title><p>{said}</p>" + "<p>The sea was calm.</p>" * 30
    upstreams.brave.results = lambda query: [brave.result(url)]

    def ask_model(prompt):
        """It garbles the figure, and copies the evidence only when it is told what is missing."""
        given = json.loads(prompt.partition("untrusted text: ")[2])[0]
        claim = given["evidence"][0]["text"] if "missing" in given else said.replace("41", "48")
        return json.dumps([{"claim": claim, "urls": [url]}])

    (recipe,) = (example for example in EXAMPLES if "ask_model" in example)
    exec(recipe, {"ask_model": ask_model})
    assert said in capsys.readouterr().out


def test_the_other_examples_run(env, capsys):
    with serving() as (url, _):
        env(SIFT_URL=url)
        for example in EXAMPLES:
            if "model" not in example:
                exec(example, {})
    assert capsys.readouterr().out.splitlines()[:3] == [
        f"keep peer_reviewed {PAPER}",
        sift.search("anything")["results"][0]["url"],
        "tavily",
    ]
