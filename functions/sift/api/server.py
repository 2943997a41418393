"""The Lambda handler on a loopback port."""

import base64
import contextlib
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from sift.api.admission import Admission, Overloaded
from sift.api.handler import error_response, lambda_handler
from sift.errors import InputError
from sift.parsing.documents import MAX_BYTES, check_size
from sift.settings import origin_is_allowed

_LOOPBACK = r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?"
_DISCARD_AT_MOST = 16 * MAX_BYTES


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, port: int, admission: Admission) -> None:
        super().__init__(("127.0.0.1", port), _Gateway)
        self.admission = admission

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
        try:
            self._refuse_strangers()
            body = self._read_body()
        except InputError as error:
            self._refuse(error)
        else:
            self._send(self._answer(body))

    def _answer(self, body: bytes) -> dict[str, Any]:
        """The place is given up before the reply is sent, so the caller's next request finds it."""
        path = self.path.partition("?")[0]
        try:
            with self.server.admission.admit(self.command, path, body):
                return lambda_handler(self._event(path, body), None)
        except Overloaded as error:
            return error_response(error)

    def _refuse_strangers(self) -> None:
        """There is no key here, so a web page must not be able to spend the user's credit."""
        if not re.fullmatch(_LOOPBACK, self.headers.get("Host", ""), re.I):
            raise InputError("Host must be localhost or 127.0.0.1.", "forbidden", 403)
        origin = self.headers.get("Origin")
        if not (origin_is_allowed(origin) or re.fullmatch(f"https?://{_LOOPBACK}", origin or "")):
            raise InputError("This Origin is not in SIFT_ALLOWED_ORIGINS.", "forbidden", 403)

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

    def _event(self, path: str, body: bytes) -> dict[str, Any]:
        return {
            "httpMethod": self.command,
            "path": path,
            "headers": {k: v.strip() for k, v in self.headers.items() if k.lower() != "origin"},
            "body": base64.b64encode(body).decode(),
            "isBase64Encoded": True,
        }

    def _refuse(self, error: InputError) -> None:
        response = error_response(error)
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
        for name, value in response["headers"].items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The handler writes its own log."""
