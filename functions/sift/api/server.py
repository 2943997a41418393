"""The Lambda handler on a local port, behind what stands in for API Gateway."""

import asyncio
import base64
import socket
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from sift.api import cors
from sift.api.access import check_access
from sift.api.admission import Admission
from sift.api.handler import error_response, respond
from sift.errors import InputError, SiftError
from sift.inputs.documents import check_size

WAIT_SECONDS = 60
_DRAINED_BYTES = 50_000_000  # a client that is still sending would never see its refusal
_THREADS = 128  # more than are admitted, so that a cheap route never waits for a search


class _Connection(H11Protocol):
    """Closes when no request arrives. uvicorn itself would wait for headers for ever."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.loop.call_later(WAIT_SECONDS, self._close_if_idle, None)

    def _close_if_idle(self, last: Any) -> None:
        if self.cycle is last and (last is None or last.response_complete):
            self.transport.close()
        elif not self.transport.is_closing():
            self.loop.call_later(WAIT_SECONDS, self._close_if_idle, self.cycle)


def serve_forever(listener: socket.socket, application: Any) -> None:
    options: dict[str, Any] = {"log_level": "error", "lifespan": "off", "ws": "none"}
    options |= {"timeout_keep_alive": WAIT_SECONDS, "timeout_graceful_shutdown": 3}
    uvicorn.Server(uvicorn.Config(application, http=_Connection, **options)).run([listener])


class Gateway:
    """An ASGI application. It checks the key before it reads a body."""

    def __init__(self, key: str | None, admission: Admission) -> None:
        self._key, self._admission = key, admission
        self._threads = ThreadPoolExecutor(_THREADS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        method, path = scope["method"], scope["path"].rstrip("/")
        headers = {name.decode(): value.decode("latin-1") for name, value in scope["headers"]}
        try:
            check_access(self._key, method, path, headers)
            body = await asyncio.wait_for(_read_body(receive, headers), WAIT_SECONDS)
            # The place is given up before the reply is sent, so the caller's next request finds it.
            with self._admission.admit(method, path, body):
                event = self._event(method, path, dict(headers), body)
                response = await asyncio.wrap_future(self._threads.submit(respond, event, None))
        except SiftError as error:
            response = error_response(error, path)
        except TimeoutError:
            response = error_response(InputError("The body came too slowly.", status=408), path)
        status, body = response["statusCode"], response["body"].encode()
        sent = response["headers"] | cors.reply_headers(headers.get("origin"))
        sent |= {} if status == 204 else {"Content-Length": str(len(body))}
        pairs = [(name.encode(), value.encode("latin-1")) for name, value in sent.items()]
        await send({"type": "http.response.start", "status": status, "headers": pairs})
        await send({"type": "http.response.body", "body": body})

    def _event(self, method: str, path: str, headers: dict[str, str], body: bytes) -> Any:
        if not cors.is_preflight(method, headers):
            headers.pop("origin", None)  # it has passed, and /mcp would refuse a loopback one
        # Behind a gateway, the OpenAPI document asks for a key.
        context = {"apiId": "serve" if self._key else None}
        event = {"httpMethod": method, "path": path, "headers": headers, "requestContext": context}
        return event | {"body": base64.b64encode(body).decode(), "isBase64Encoded": True}


async def _read_body(receive: Any, headers: dict[str, str]) -> bytes:
    body, declared = bytearray(), int(headers.get("content-length", 0))
    message: dict[str, Any] = {"more_body": True}
    while message.get("more_body") and max(declared, len(body)) <= _DRAINED_BYTES:
        message = await receive()
        body += message.get("body", b"")
    check_size(max(declared, len(body)), "The request")
    return bytes(body)
