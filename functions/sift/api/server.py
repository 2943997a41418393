"""The Lambda handler on a local port, behind what stands in for API Gateway."""

import base64
import contextlib
import socket
import sys
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from sift.api import cors
from sift.api.access import check_access
from sift.api.admission import Admission, Overloaded
from sift.api.handler import error_response, respond
from sift.errors import InputError
from sift.inputs.documents import MAX_REQUEST_BYTES, check_size

_DISCARD_AT_MOST = 16 * MAX_REQUEST_BYTES


class Server(ThreadingTCPServer):
    """Not an HTTPServer, which asks DNS for its own name before it starts."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, host: str, port: int, key: str | None, admission: Admission) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Gateway)
        self.key = key
        self.admission = admission

    @property
    def url(self) -> str:
        host, port = self.socket.getsockname()[:2]
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a client may hang up at any time
            super().handle_error(request, client_address)


class _Gateway(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    timeout = 60
    disable_nagle_algorithm = True

    def __getattr__(self, name: str) -> Any:
        """Every method goes to the handler, which knows what each route takes."""
        if name.startswith("do_"):
            return self._serve
        raise AttributeError(name)

    def _serve(self) -> None:
        path = self.path.partition("?")[0]
        headers = {name.lower(): value.strip() for name, value in self.headers.items()}
        try:
            check_access(self.server.key, self.command, path, headers)
            body = self._read_body()
        except InputError as error:
            self._refuse(error_response(error, path))
        else:
            self._send(self._answer(path, headers, body))

    def _answer(self, path: str, headers: dict[str, str], body: bytes) -> dict[str, Any]:
        """The place is given up before the reply is sent, so the caller's next request finds it."""
        try:
            with self.server.admission.admit(self.command, path, body):
                return respond(self._event(path, headers, body), None)
        except Overloaded as error:
            return error_response(error, path)

    def _read_body(self) -> bytes:
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            return self._read(self.headers.get("Content-Length", "0"), 10, 0)
        body = bytearray()
        while chunk := self._read(self.rfile.readline(100).split(b";")[0], 16, len(body)):
            body += chunk
            self.rfile.readline(2)
        self.rfile.readline(2)
        return bytes(body)

    def _read(self, length: str | bytes, base: int, so_far: int) -> bytes:
        try:
            size = int(length, base)
        except ValueError:
            size = -1
        if size < 0:
            raise InputError("The body's length is not a number.", status=400)
        check_size(so_far + size, "The request")
        return self.rfile.read(size)

    def _event(self, path: str, headers: dict[str, str], body: bytes) -> dict[str, Any]:
        if not cors.is_preflight(self.command, headers):
            headers.pop("origin", None)  # it has passed, and /mcp would refuse a loopback one
        return {
            "httpMethod": self.command,
            "path": path,
            "headers": headers,
            "body": base64.b64encode(body).decode(),
            "isBase64Encoded": True,
            # Behind a gateway, the OpenAPI document asks for a key.
            "requestContext": {"apiId": "serve" if self.server.key else None},
        }

    def _refuse(self, response: dict[str, Any]) -> None:
        response["headers"]["Connection"] = "close"
        self._send(response)
        # Closing on unread bytes resets the connection, and the client would never see why.
        self.connection.settimeout(1)
        with contextlib.suppress(OSError):
            for _ in range(_DISCARD_AT_MOST // 4096):
                if not self.connection.recv(4096):
                    break

    def _send(self, response: dict[str, Any]) -> None:
        body = response["body"].encode()
        self.send_response(response["statusCode"])
        headers = response["headers"] | cors.reply_headers(self.headers.get("Origin"))
        for name, value in headers.items():
            self.send_header(name, value)
        if response["statusCode"] != 204:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The handler writes its own log."""
