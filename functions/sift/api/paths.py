"""The paths that sift answers. The handler, `sift serve` and the gateway all read them here."""

from sift.operations.table import OPERATIONS

OPEN_ROUTES = ("/health", "/openapi.json")  # they need no key
METHODS = {
    **{f"/{name}": "POST" for name in OPERATIONS},
    "/mcp": "POST",
    "/tavily/search": "POST",
    **dict.fromkeys(OPEN_ROUTES, "GET"),
}
