"""Web search for AI agents that says what kind of source each result is, and why.

The names exported here are the Python API. Every submodule is private, except the Lambda entry
point `sift.api.handler.lambda_handler`.
"""

from sift.client import classify, read, search
from sift.errors import SiftError
from sift.version import VERSION as __version__

__all__ = ["SiftError", "__version__", "classify", "read", "search"]
