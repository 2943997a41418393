"""The Lambda handler on a local port, behind what stands in for API Gateway."""

import asyncio
import base64
import socket
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import uvicorn

from sift.api import cors
from sift.api.access import check_access
from sift.api.admission import Admission
from sift.api.handler import error_response, respond
from sift.errors import InputError, SiftError
from sift.inputs.documents import check_size

_BODY_SECONDS = 60
_THREADS = 128  # more than are admitted, so that a cheap route never waits for a search


def serve_forever(listener: socket.socket, application: Any) -> None:
    options: dict[str, Any] = {"log_level": "error", "lifespan": "off", "ws": "none"}
    uvicorn.Server(uvicorn.Config(application, timeout_keep_alive=60, **options)).run([listener])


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
            body = await asyncio.wait_for(_read_body(receive), _BODY_SECONDS)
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


async def _read_body(receive: Any) -> bytes:
    body = bytearray()
    message: dict[str, Any] = {"more_body": True}
    while message.get("more_body"):
        message = await receive()
        body += message.get("body", b"")
        check_size(len(body), "The request")
    return bytes(body)
