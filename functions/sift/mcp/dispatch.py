"""JSON-RPC for both eras of MCP and both transports. It keeps no state between messages."""

import base64
import logging
import re
from collections.abc import Mapping
from typing import Any

from sift.errors import InputError
from sift.inputs.documents import load_json
from sift.mcp import tools
from sift.mcp.arguments import decoded
from sift.settings import origin_is_allowed
from sift.version import VERSION

MODERN_VERSION = "2026-07-28"
LEGACY_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
HEADER_MISMATCH = -32020
UNSUPPORTED_VERSION = -32022

_META = "io.modelcontextprotocol/"
_SERVER = {"name": "sift", "version": VERSION}
_ABOUT = {"capabilities": {"tools": {}}, "instructions": tools.INSTRUCTIONS}
_CACHEABLE = {"ttlMs": 3_600_000, "cacheScope": "public"}

Message = dict[str, Any]
Headers = Mapping[str, str] | None  # None on stdio

log = logging.getLogger(__name__)


class RpcError(Exception):
    def __init__(self, code: int, message: str, **data: Any) -> None:
        self.code = code
        self.error = {"code": code, "message": message, **({"data": data} if data else {})}

    def reply(self, request_id: str | int | None = None) -> Message:
        return {"jsonrpc": "2.0", "id": request_id, "error": self.error}


def dispatch(data: bytes, headers: Headers, run: tools.Run) -> tuple[int, Message | None]:
    """The HTTP status, and the reply if the message calls for one."""
    if headers and not origin_is_allowed(headers.get("origin")):
        return 403, RpcError(INVALID_REQUEST, "This Origin is not in SIFT_ALLOWED_ORIGINS.").reply()
    try:
        message = load_json(data, "The message")
    except InputError as error:
        code = PARSE_ERROR if error.code == "invalid_json" else INVALID_REQUEST
        return error.status, RpcError(code, str(error)).reply()
    request_id = _id_of(message)
    if problem := _why_malformed(message):
        return 400, RpcError(INVALID_REQUEST, problem).reply(request_id)
    if request_id is None or "method" not in message:
        return 202, None

    modern = _is_modern(message, headers)
    try:
        result = _modern(message, headers, run) if modern else _legacy(message, run)
    except RpcError as error:
        status = 200 if not modern else 404 if error.code == METHOD_NOT_FOUND else 400
        return status, error.reply(request_id)
    except Exception:
        log.exception("Unhandled error")
        return 200, RpcError(INTERNAL_ERROR, "sift failed; see its log.").reply(request_id)
    return 200, {"jsonrpc": "2.0", "id": request_id, "result": result}


def peek(data: bytes) -> Message:
    """The message, for a transport to schedule. One that `dispatch` will refuse is empty."""
    try:
        message = load_json(data, "The message")
    except InputError:
        return {}
    return {} if _why_malformed(message) else message


def is_tool_call(message: Message) -> bool:
    return message.get("method") == "tools/call" and "id" in message


def cancelled_id(message: Message) -> str | int | None:
    """The request that this message calls off, if it does."""
    params = message.get("params") if message.get("method") == "notifications/cancelled" else None
    request_id = params.get("requestId") if isinstance(params, dict) else None
    return request_id if type(request_id) in (str, int) else None


def _id_of(message: Any) -> str | int | None:
    request_id = message.get("id") if isinstance(message, dict) else None
    return request_id if type(request_id) in (str, int) else None


def _why_malformed(message: Any) -> str | None:
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        return 'Send one JSON-RPC object with "jsonrpc": "2.0". Batches are not supported.'
    if "method" not in message and "id" in message and message.keys() & {"result", "error"}:
        return None  # a client's response
    if "id" in message and _id_of(message) is None:
        return "id must be a string or an integer."
    return None if isinstance(message.get("method"), str) else "method must be a string."


def _is_modern(message: Message, headers: Headers) -> bool:
    if headers is not None:
        return headers.get("mcp-protocol-version") not in (None, *LEGACY_VERSIONS)
    return _META + "protocolVersion" in _meta(message) or message["method"] == "server/discover"


def _meta(message: Message) -> Message:
    params = message.get("params")
    meta = params.get("_meta") if isinstance(params, dict) else None
    return meta if isinstance(meta, dict) else {}


def _legacy(message: Message, run: tools.Run) -> Message:
    method, params = message["method"], message.get("params")
    if not isinstance(params := {} if params is None else params, dict):
        raise RpcError(INVALID_PARAMS, "params must be an object.")
    if method == "initialize":
        asked = params.get("protocolVersion")
        version = asked if asked in LEGACY_VERSIONS else LEGACY_VERSIONS[0]
        return {"protocolVersion": version, "serverInfo": _SERVER, **_ABOUT}
    return {} if method == "ping" else _tool_method(method, params, run)


def _modern(message: Message, headers: Headers, run: tools.Run) -> Message:
    meta, method = _meta(message), message["method"]
    version = meta.get(_META + "protocolVersion")
    if not isinstance(version, str) or not isinstance(meta.get(_META + "clientCapabilities"), dict):
        needed = f"{_META}protocolVersion and {_META}clientCapabilities"
        raise RpcError(INVALID_PARAMS, f"params._meta must hold {needed}.")
    if headers is not None:
        _check_headers(headers, version, method, message["params"].get("name"))
    if version != MODERN_VERSION:
        problem = "Unsupported protocol version."
        raise RpcError(UNSUPPORTED_VERSION, problem, supported=[MODERN_VERSION], requested=version)
    if method == "server/discover":
        result = {"supportedVersions": [MODERN_VERSION], **_ABOUT}
    else:
        result = _tool_method(method, message["params"], run)
    caching = {} if method == "tools/call" else _CACHEABLE
    return {**result, **caching, "resultType": "complete", "_meta": {_META + "serverInfo": _SERVER}}


def _check_headers(headers: Mapping[str, str], version: str, method: str, name: Any) -> None:
    expected = {"mcp-protocol-version": version, "mcp-method": method}
    sent = {**headers, "mcp-name": _from_base64(headers.get("mcp-name", ""))}
    if method == "tools/call" and name is not None:
        expected["mcp-name"] = name
    for header, value in expected.items():
        if sent.get(header) != value:
            raise RpcError(HEADER_MISMATCH, f"The {header} header must equal the body's value.")


def _from_base64(value: str) -> str | None:
    wrapped = re.fullmatch(r"=\?base64\?(.*)\?=", value)
    try:
        return base64.b64decode(wrapped[1], validate=True).decode() if wrapped else value
    except ValueError:
        return None


def _tool_method(method: str, params: Message, run: tools.Run) -> Message:
    if method == "tools/list":
        return {"tools": tools.definitions()}
    if method != "tools/call":
        raise RpcError(METHOD_NOT_FOUND, "Method not found.")
    if params.get("name") not in tools.NAMES:
        raise RpcError(INVALID_PARAMS, f"Unknown tool. The tools are {', '.join(tools.NAMES)}.")
    return tools.call(params["name"], _arguments(params), run)


def _arguments(params: Message) -> Message:
    try:
        arguments = decoded(params.get("arguments"), "arguments")
    except InputError as error:
        raise RpcError(INVALID_PARAMS, str(error)) from error
    if arguments in (None, "", "null"):
        return {}
    if not isinstance(arguments, dict):
        raise RpcError(INVALID_PARAMS, "arguments must be an object.")
    return arguments
