"""The operations, by name. Each becomes a route, an MCP tool and a call that clients can make."""

from sift.operations.classify import CLASSIFY
from sift.operations.read import READ
from sift.operations.search import SEARCH
from sift.operations.verify import VERIFY

OPERATIONS = {operation.name: operation for operation in (SEARCH, CLASSIFY, READ, VERIFY)}
