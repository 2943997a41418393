import base64
import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sift.api.handler import lambda_handler
from sift.models.requests import SearchRequest
from sift.operations.classify import ClassifyRequest
from sift.operations.read import ReadRequest
from tests.fakes.brave import pages
from tests.support import classify, search, send, tiers

TEXT = st.text(st.characters(), max_size=30)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
PAGE = {"title": "Git", "url": "https://en.wikipedia.org/wiki/Git"}
LINK = {"title": "Git", "link": PAGE["url"], "snippet": "Versions"}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"query": None}, "query must be text of 1-400 characters"),
        ({"query": " "}, "query must be text"),
        ({"query": "a" * 401}, "1-400"),
        ({"query": "a " * 51}, "50 words"),
        ({"query": "abcdefghi " * 41}, "1-400"),
        ({"max_results": 21}, "max_results must be a whole number from 1 to 20"),
        ({"max_results": True}, "max_results"),
        ({"max_results": 2.5}, "max_results"),
        ({"verbosity": "loud"}, "verbosity should be 'full', 'concise' or 'summary'"),
        ({"safety": 1}, "'lenient', 'standard' or 'strict'"),
        ({"freshness": "pd"}, "'day', 'week', 'month', 'year' or 'any'"),
        ({"since": "01/02/2024"}, "since must be an ISO date"),
        ({"since": "2024-02-01", "until": "2024-01-01"}, "until is before since"),
        ({"max_characters": -1}, "max_characters must be a whole number from 0 to 50,000"),
        ({"country": "Germany"}, "country must be a two-letter ISO code"),
        ({"search_lang": "english"}, "search_lang"),
        ({"include_domains": ["a.com\n$discard"]}, "include_domains.0 must be a domain"),
        ({"include_domains": ["a.com/docs"]}, "no path"),
        ({"exclude_domains": ["a.com"] * 21}, "exclude_domains should have at most 20"),
        ({"max_result": 3}, "no field 'max_result'; the fields are"),
    ],
)
def test_an_invalid_field_is_named_with_what_it_takes(fields, words):
    status, body = send("POST", "/search", {"query": "x", **fields})
    assert status == 422 and words in body["error"]["message"]


def test_harmless_slips_are_accepted(upstreams):
    body = search(
        1984, max_results=" 3", verbosity="FULL", safety=None, freshness="", profile="null"
    )
    assert len(body["results"]) == 3 and "quality_vector" in body["results"][0]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (None, 422, "JSON object"),
        ("[1]", 422, "JSON object"),
        ("{", 400, "not valid JSON"),
        ("[" * 40 + "]" * 40, 400, "32 levels"),
        ("[" * 200_000, 400, "32 levels"),
        ('"' + "a" * 2_000_000, 413, "2,000,000 bytes"),
        ({}, 422, "results is required"),
        ({"results": {"name": "sift"}}, 422, "does not hold search results"),
        ({"results": {"error": {"code": 403}}}, 422, "provider's error"),
        ({"results": {"search_metadata": {"status": "Error"}, "error": "x"}}, 422, "provider's"),
        ({"results": [PAGE] * 101}, 422, "the limit is 100"),
    ],
    ids=range(11),
)
def test_a_bad_body_is_refused_with_the_cause(body, status, words):
    got, reply = send("POST", "/classify", body)
    assert got == status and words in reply["error"]["message"]


def test_a_base64_body_sent_as_a_form_is_still_json():
    body = base64.b64encode(json.dumps({"results": [PAGE]}).encode("utf-8-sig")).decode()
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    event = {"httpMethod": "POST", "path": "/classify/", "headers": headers, "body": body}
    assert lambda_handler(event | {"isBase64Encoded": True}, None)["statusCode"] == 200


def test_wrong_routes_and_methods_get_json_errors():
    assert send("GET", "/nowhere")[1]["error"]["code"] == "not_found"
    response = lambda_handler({"httpMethod": "GET", "path": "/search"}, None)
    assert (response["statusCode"], response["headers"]["Allow"]) == (405, "POST")
    assert lambda_handler({"source": "aws.events"}, None)["statusCode"] == 400


@pytest.mark.parametrize(
    "reply",
    [
        [{**PAGE, "description": "Versions"}],
        {"type": "search", "web": {"results": [{**PAGE, "description": "<b>Versions</b>"}]}},
        {"query": "git", "results": [{**PAGE, "content": "Versions", "score": 0.9}]},
        {"requestId": "1", "results": [{**PAGE, "highlights": ["Versions"]}]},
        {"searchParameters": {}, "organic": [LINK]},
        {"search_metadata": {}, "organic_results": [LINK]},
        {"kind": "customsearch#search", "items": [LINK]},
    ],
    ids=["list", "brave", "tavily or searxng", "exa", "serper", "serpapi", "google"],
)
def test_each_providers_reply_is_read(reply):
    (only,) = classify(reply)["results"]
    assert (only["url"], only["title"], only["description"]) == (PAGE["url"], "Git", "Versions")


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2024-01-18T00:00:00.000Z", "2024-01-18"),
        ("Aug 31, 2022", "2022-08-31"),
        ("Tue, 04 Mar 2025 10:00:00 GMT", "2025-03-04"),
        ("01/02/2024", None),
        ("2 days ago", None),
    ],
)
def test_only_unambiguous_dates_are_kept(text, date):
    assert classify([{**PAGE, "date": text}])["results"][0]["published"] == date


def test_decomposed_accents_are_the_same_text():
    assert classify([{**PAGE, "title": "Cafe\u0301"}])["results"][0]["title"] == "Caf\u00e9"


def test_unusable_items_come_back_in_place_as_unknown():
    body = classify([7, PAGE, {"url": "javascript:alert(1)"}, {"url": "http://[bad"}, None])
    assert tiers(body) == ["unknown", "independent_editorial", "unknown", "unknown", "unknown"]
    assert (body["stats"]["fetched"], body["stats"]["vectorized"]) == (5, 1)


@pytest.mark.parametrize(
    ("verbosity", "fields"),
    [
        ("full", {"published", "quality_vector"}),
        ("concise", {"published", "quality"}),
        ("summary", set()),
    ],
)
def test_each_verbosity_has_its_fields_and_fits_the_openapi_document(llm, verbosity, fields):
    body = classify(pages("ugc"), verbosity=verbosity)
    always = {"url", "title", "description", "safety_flag", "recommended_action"}
    assert body["results"][0].keys() == always | fields
    assert ("stats" in body) == (verbosity != "summary")
    document = send("GET", "/openapi.json")[1]
    schema = document["paths"]["/classify"]["post"]["responses"]["200"]["content"]
    jsonschema.validate(body, {**schema["application/json"]["schema"], **document})


@pytest.mark.parametrize(("context", "keyed"), [({"apiId": "api"}, True), (None, False)])
def test_the_openapi_document_asks_for_a_key_only_behind_the_gateway(context, keyed):
    event = {"httpMethod": "GET", "path": "/openapi.json", "requestContext": context}
    document = json.loads(lambda_handler(event, None)["body"])
    assert ("security" in document["paths"]["/search"]["post"]) == keyed


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SIFT_JUDGE", "oracle"),
        ("SIFT_JUDGE", "cascade"),
        ("SIFT_DEADLINE_SECONDS", "soon"),
        ("SIFT_BRAVE_URL", "localhost"),
        ("SIFT_EMBEDDED_MODEL", __file__),
        ("BRAVE_API_KEY", "secret key"),
        ("SIFT_ENGINES", "brave,bing"),
        ("SIFT_ENGINES", "searxng"),
    ],
)
def test_a_bad_setting_is_a_configuration_error(env, name, value):
    env(**{name: value})
    status, body = send("POST", "/classify", {"results": []})
    assert status == 503 and "secret key" not in str(body)
    assert (name if value != "cascade" else "SIFT_LLM_PROVIDER") in body["error"]["message"]


@given(st.dictionaries(st.sampled_from([*SearchRequest.model_fields]), JSON))
def test_no_search_request_causes_a_500(fields):
    assert send("POST", "/search", fields)[0] in (422, 503)


@given(st.dictionaries(st.sampled_from([*ClassifyRequest.model_fields]), JSON))
def test_no_classify_request_causes_a_500(web, fields):
    assert send("POST", "/classify", fields)[0] in (200, 422)


@given(st.dictionaries(st.sampled_from([*ReadRequest.model_fields]), JSON))
def test_no_read_request_causes_a_500(web, fields):
    assert send("POST", "/read", fields)[0] in (200, 422)


@given(st.lists(st.tuples(TEXT, TEXT, JSON), max_size=4))
def test_any_text_comes_back_as_one_printable_line(items):
    results = [{"url": f"https://a.example/{p}", "title": t, "description": d} for p, t, d in items]
    body = classify(results)
    assert len(body["results"]) == len(items)
    for result in body["results"]:
        text = result["url"] + result["title"] + result["description"] + result["quality"]["reason"]
        assert not any(c < " " or "\x7f" <= c <= "\x9f" or c in "\u2028\u202e" for c in text)
        assert len(result["quality"]["reason"]) < 80
