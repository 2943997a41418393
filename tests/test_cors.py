"""What a browser sees, from the Lambda handler and from `sift serve`."""

import httpx
import pytest

from sift.api.handler import lambda_handler
from sift.api.paths import METHODS
from tests.support import serving

LISTED = "https://b.example"
ASKING = {"Access-Control-Request-Method": "POST"}
CALLS = [
    ("GET", "/health", "", 200),
    ("POST", "/search", '{"query": "x"}', 200),
    ("POST", "/tavily/search", '{"query": "x"}', 200),
    ("POST", "/mcp", '{"jsonrpc": "2.0", "method": "notifications/initialized"}', 202),
    ("POST", "/classify", "{", 400),
    ("GET", "/nowhere", "", 404),
    ("DELETE", "/mcp", "", 405),
    ("OPTIONS", "/search", "", 405),
    ("POST", "/read", " " * 2_000_001, 413),
    ("POST", "/search", "{}", 422),
]


def through_lambda(request):
    event = {
        "httpMethod": request.method,
        "path": request.url.path,
        "headers": {name.title(): value for name, value in request.headers.items()},
        "body": request.content.decode(),
    }
    reply = lambda_handler(event, None)
    return httpx.Response(reply["statusCode"], headers=reply["headers"], text=reply["body"])


@pytest.fixture(params=["lambda", "serve"])
def client(request, upstreams, env):
    env(SIFT_ALLOWED_ORIGINS=f"https://a.example, {LISTED}/")
    if request.param == "lambda":
        yield httpx.Client(
            base_url="http://localhost", transport=httpx.MockTransport(through_lambda)
        )
    else:
        with serving() as (url, _), httpx.Client(base_url=url, timeout=30) as client:
            yield client


def listed(reply, name):
    return set(reply.headers[f"Access-Control-{name}"].lower().split(", "))


def test_a_listed_origin_may_call_every_route_and_read_every_reply(client):
    for path in METHODS:
        reply = client.options(path, headers={"Origin": LISTED} | ASKING)
        assert (reply.status_code, listed(reply, "Allow-Origin")) == (204, {LISTED})
        assert listed(reply, "Allow-Methods") == {"get", "post", "delete"}
        needed = "authorization content-type mcp-protocol-version mcp-method mcp-name"
        assert listed(reply, "Allow-Headers") >= set(needed.split())
    for method, path, body, status in CALLS:
        reply = client.request(method, path, content=body, headers={"Origin": LISTED})
        assert (reply.status_code, listed(reply, "Allow-Origin")) == (status, {LISTED})
        assert listed(reply, "Expose-Headers") >= {"retry-after", "www-authenticate"}
        assert reply.headers["Vary"] == "Origin"


def test_no_other_origin_gets_a_cors_header(client):
    replies = [client.get("/health")]
    for origin in ("null", "http://b.example", f"{LISTED}.evil.example", "http://localhost:3000"):
        replies.append(client.options("/mcp", headers={"Origin": origin} | ASKING))
        assert replies[-1].status_code == 403
        for method, path, body, _ in CALLS:
            replies.append(client.request(method, path, content=body, headers={"Origin": origin}))
    for reply in replies:
        assert not any(name.startswith("access-control-") for name in reply.headers)
        assert reply.headers["Vary"] == "Origin"
