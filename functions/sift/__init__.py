"""Web search for AI agents that says what kind of source each result is, and why.

The names exported here, and the annotations in `sift.types`, are the Python API. Every other
submodule is private, except the Lambda entry point `sift.api.handler.lambda_handler`.
"""

from sift.client.clients import AsyncClient, Client
from sift.client.functions import audit, classify, read, search, verify
from sift.errors import SiftError
from sift.version import VERSION as __version__

__all__ = [
    "AsyncClient",
    "Client",
    "SiftError",
    "__version__",
    "audit",
    "classify",
    "read",
    "search",
    "verify",
]
