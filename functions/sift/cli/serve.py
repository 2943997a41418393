"""`sift serve` and `sift mcp`."""

import contextlib
import ipaddress
import logging
import os
import re
import socket
from typing import Annotated

from typer import Option

from sift.cli.output import say
from sift.errors import ConfigError, InputError

_DEFAULT_HOST = "127.0.0.1"
_MAKE_A_KEY = "Make one with: export SIFT_API_KEY=$(openssl rand -hex 32)"


def serve(
    port: Annotated[
        int, Option(min=0, max=65535, help="The port to listen on. 0 picks a free one.")
    ] = 8000,
    host: Annotated[
        str | None,
        Option(help="The IP address to listen on. Any but 127.0.0.1 needs --key or SIFT_API_KEY."),
    ] = None,
    key: Annotated[
        str | None,
        Option(help="The key that callers must send. With --host, the default is SIFT_API_KEY."),
    ] = None,
) -> None:
    """Serve the HTTP API and MCP. By default it listens on 127.0.0.1, and asks for no key."""
    address = _DEFAULT_HOST if host is None else _address(host)
    key_name = "SIFT_API_KEY" if key is None else "--key"
    # People export this variable to call a stack, so alone it must not lock a plain `sift serve`.
    if key is None and host is not None:
        key = os.environ.get("SIFT_API_KEY", "").strip() or None
    _check_key(key, key_name, address)
    from sift.wiring import current_pipeline

    pipeline = current_pipeline()  # a bad setting should stop the start, not fail each request
    pipeline.retractions.keep_fresh(waits=False)
    os.environ.setdefault("POWERTOOLS_METRICS_DISABLED", "true")
    logging.getLogger("sift").handlers.clear()  # the handler logs JSON instead
    from sift.api.admission import Admission
    from sift.api.server import Gateway, serve_forever

    listener = listen(address, port, "--port" if host is None else "another --host or --port")
    shown = f"[{address}]" if ":" in address else address
    say(f"sift is serving on http://{shown}:{listener.getsockname()[1]}", stderr=True)
    if key:
        say(f"Callers must send the key from {key_name} as a bearer token.", stderr=True)
    with listener, contextlib.suppress(KeyboardInterrupt):
        serve_forever(listener, Gateway(key, Admission(pipeline.judges.llm)))


def listen(address: str, port: int, what_to_try: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        problem = f"Cannot listen on port {port} of {address}: {os.strerror(error.errno or 0)}."
        raise ConfigError(f"{problem} Try {what_to_try}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(host: str) -> str:
    try:
        return _DEFAULT_HOST if host == "localhost" else str(ipaddress.ip_address(host.strip("[]")))
    except ValueError:
        raise InputError("--host must be an IP address, such as 172.17.0.1 or 0.0.0.0.") from None


def _check_key(key: str | None, name: str, address: str) -> None:
    if key is None and address != _DEFAULT_HOST:
        raise InputError(f"--host {address} needs a key, in SIFT_API_KEY or --key. {_MAKE_A_KEY}")
    if key is not None and not re.fullmatch(r"[!-~]{16,200}", key):
        raise InputError(f"{name} must be 16 to 200 ASCII characters, with no space. {_MAKE_A_KEY}")


def mcp() -> None:
    """Serve MCP on standard input and output, for a desktop agent."""
    from sift.mcp.stdio import serve_stdio
    from sift.wiring import current_pipeline

    current_pipeline().retractions.keep_fresh(waits=False)
    serve_stdio()
