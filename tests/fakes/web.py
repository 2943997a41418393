"""The web on one loopback port: an origin, and an HTTP proxy with pages under any http:// name."""

import contextlib
import select
import sys
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler

from tests.fakes.loopback import LoopbackServer

_HTML = {"Content-Type": "text/html; charset=utf-8"}
_OPENING = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
# What is sent first, what is then sent over and over, and the seconds between.
_STREAMS = {
    "hung": (b"", b"", 0.02),
    "drip": (_OPENING + b"\r\n<p>", b"x", 0.02),
    "drip-headers": (_OPENING + b"X-Slow: ", b"x", 0.02),
    "endless": (_OPENING + b"\r\n", b"<p>And so on.</p>" * 4096, 0),
}


@dataclass
class Request:
    url: str
    headers: dict  # with lower-case names
    connection: int  # the client's port


class Web(LoopbackServer):
    """`pages[url]` is HTML, bytes, (status, body, headers), a fault, or a function that gives one.

    The faults are "hung", "drip", "drip-headers", "endless" and "refused". A function is given the
    `Request`. Bytes are served as a PDF if they start like one. A header of None is left out.
    """

    def __init__(self, tls=None):
        super().__init__(_Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.scheme = "https" if tls else "http"
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"{self.scheme}://{self.address}"
        self.pages = {}
        self.delays = {}
        self.requests = []
        self.hung_up = threading.Semaphore(0)  # released as each connection ends

    @property
    def urls(self):
        return [request.url for request in self.requests]

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()
        self.server.hung_up.release()

    def do_GET(self):
        web, url = self.server, self.requestline.split()[1]
        if url.startswith("/"):
            url = f"{web.scheme}://{self.headers['host']}{url}"
        page = web.pages.get(url, (404, "Not found", {}))
        request = self._record(url)
        web.closing.wait(web.delays.get(url, 0))
        page = page(request) if callable(page) else page
        if page == "refused":
            self.close_connection = True
        elif isinstance(page, str) and page in _STREAMS:
            self._stream(*_STREAMS[page])
        else:
            self._reply(*page if isinstance(page, tuple) else (200, page, {}))

    def do_CONNECT(self):
        self._record(f"https://{self.path}")
        self._reply(502, "Only http:// pages are served", {})

    def _record(self, url):
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append(request := Request(url, headers, self.client_address[1]))
        return request

    def _reply(self, status, body, headers):
        usual = _HTML
        if isinstance(body, bytes):
            usual = {"Content-Type": "application/pdf" if body[:5] == b"%PDF-" else "text/html"}
        body = body.encode() if isinstance(body, str) else body
        length = {"Content-Length": len(body)}
        headers = usual | length | {name.title(): value for name, value in headers.items()}
        self.send_response(status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
        if str(headers["Content-Length"]) != str(len(body)):
            self.close_connection = True

    def _stream(self, first, repeated, seconds):
        self.close_connection = True
        self.wfile.write(first)
        while not self.server.closing.is_set():
            if select.select([self.connection], [], [], seconds)[0]:
                return  # the client has left
            self.wfile.write(repeated)

    def log_message(self, *_):
        pass
