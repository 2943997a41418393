"""`sift serve` and `sift mcp`."""

import contextlib
import logging
import os
from typing import Annotated

from typer import Option

from sift.cli.output import say
from sift.errors import ConfigError


def serve(port: Annotated[int, Option(min=0, max=65535, help="0 picks one.")] = 8000) -> None:
    """Serve the HTTP API and MCP on 127.0.0.1, with no key."""
    from sift.wiring import current_pipeline

    pipeline = current_pipeline()  # a bad setting should stop the start, not fail each request
    os.environ.setdefault("POWERTOOLS_METRICS_DISABLED", "true")
    logging.getLogger("sift").handlers.clear()  # the handler logs JSON instead
    from sift.api.admission import Admission
    from sift.api.server import Server

    try:
        server = Server(port, Admission(pipeline.judges.llm))
    except OSError as error:
        raise ConfigError(f"Cannot listen on port {port}: {error.strerror}. Try --port.") from error
    say(f"sift is serving on http://127.0.0.1:{server.server_port}", stderr=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


def mcp() -> None:
    """Serve MCP on standard input and output, for a desktop agent."""
    from sift.mcp.stdio import serve_stdio
    from sift.wiring import current_pipeline

    current_pipeline()
    serve_stdio()
