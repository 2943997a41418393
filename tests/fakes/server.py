"""One loopback server that plays every dependency, and can make any of them fail."""

import contextlib
import json
import re
import time
from collections import defaultdict
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

from tests.fakes import aws, brave, engines, google, llm, registries
from tests.fakes.loopback import LoopbackServer

FAULTS = ("refused", "hung", "drip", "drip-headers", "429", "500", "rubbish", "error", "enormous")
STALLS = ("hung", "drip", "drip-headers")
KEYS = {
    "BRAVE_API_KEY": brave.KEY,
    "SAFE_BROWSING_API_KEY": google.KEY,
    "SIFT_LLM_API_KEY": llm.KEY,
}
_CANNED = {
    "429": (429, {"type": "ErrorResponse", "error": {"code": "RATE_LIMITED"}}),
    "500": (500, b"<html>Bad gateway</html>"),
    "rubbish": (200, b"<html>\xff\x00 Welcome to the hotel wifi</html>"),
    "error": (200, {"error": {"code": 502, "message": "upstream unavailable"}}),
    "enormous": (200, b"[" + b"0," * 1_500_000),
}
_QUICK_RETRY = {"x-ratelimit-reset": "0.01, 1419704", "retry-after": "0.01"}
_PATHS = {
    "/res/v1/": "brave",
    "/v5/": "safety",
    "/v1/uris": "safety",
    "/v1/chat/": "llm",
    "/tavily/search": "tavily",
    "/searxng/search": "searxng",
    "/crossref/": "crossref",
    "/datacite/": "datacite",
    "/doi/": "doi",
}


@dataclass
class Call:
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def params(self):
        return parse_qs(urlsplit(self.target).query)

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def service(self):
        scope = re.search(r"/([a-z0-9-]+)/aws4_request", self.headers.get("authorization", ""))
        by_path = (name for start, name in _PATHS.items() if self.target.startswith(start))
        return scope[1] if scope else next(by_path, "mirror")


class Upstreams(LoopbackServer):
    """`faults[service]` is one of FAULTS, a (status, body) reply, or a function that picks one."""

    def __init__(self, record=True):
        super().__init__(_Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.record = record
        self.calls = defaultdict(list)
        self.faults = {}
        self.delays = {}
        self.brave = brave.Brave()
        self.google = google.Google()
        self.llm = llm.Llm()
        self.athena = aws.Athena()
        self.registries = registries.Registries()

    def handle_error(self, request, client_address):
        with contextlib.suppress(ConnectionError):
            raise

    def variables(self):
        return {
            "SIFT_BRAVE_URL": self.url,
            "SIFT_TAVILY_URL": f"{self.url}/tavily",
            "SIFT_SEARXNG_URL": f"{self.url}/searxng",
            "SIFT_SAFE_BROWSING_URL": self.url,
            "SIFT_LLM_BASE_URL": f"{self.url}/v1",
            "SIFT_DOI_URL": f"{self.url}/doi",
            "SIFT_CROSSREF_URL": f"{self.url}/crossref",
            "SIFT_DATACITE_URL": f"{self.url}/datacite",
            "AWS_ENDPOINT_URL": self.url,
        }

    def answer(self, call):
        own = {
            "brave": self.brave.answer,
            "tavily": lambda call: engines.tavily(call, self.brave),
            "searxng": lambda call: engines.searxng(call, self.brave),
            "safety": self.google.answer,
            "llm": self.llm.chat,
            "bedrock": self.llm.bedrock,
            "athena": self.athena.answer,
            "crossref": self.registries.crossref,
            "datacite": self.registries.datacite,
            "doi": self.registries.handles,
            "mirror": lambda call: (200, b""),
        }
        return own.get(call.service, aws.through_moto)(call)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _serve(self):
        arrived, server = time.monotonic(), self.server
        body = self.rfile.read(length := int(self.headers.get("Content-Length", 0)))
        if len(body) < length:
            raise ConnectionError("The client gave up while it was sending.")
        call = Call(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        if server.record:
            server.calls[call.service].append(call)
        fault = server.faults.get(call.service)
        fault = fault(call) if callable(fault) else fault
        if fault == "refused" or fault in STALLS:
            return self._stall(fault)
        reply = _CANNED[fault] if isinstance(fault, str) else fault or server.answer(call)
        time.sleep(max(0, arrived + server.delays.get(call.service, 0) - time.monotonic()))
        return self._send(*reply)

    do_GET = do_POST = do_PUT = do_DELETE = do_HEAD = _serve

    def _stall(self, fault):
        self.close_connection = True
        if fault == "hung":
            self.rfile.read(1)  # until the client gives up
        if fault.startswith("drip"):
            opening = b"Content-Length: 400\r\n\r\n" if fault == "drip" else b"X-Slow:"
            self.wfile.write(b"HTTP/1.1 200 OK\r\n" + opening)
            for _ in range(399):
                if self.server.closing.wait(0.05):
                    break
                self.wfile.write(b" ")

    def _send(self, status, body, headers=None):
        as_json = not isinstance(body, bytes)
        body = json.dumps(body).encode() if as_json else body
        kind = "application/json" if as_json else "application/x-protobuf"
        self.send_response(status)
        quick_retry = _QUICK_RETRY if status == 429 and headers is None else {}
        for name, value in ({"content-type": kind} | quick_retry | (headers or {})).items():
            if name != "content-length":
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
