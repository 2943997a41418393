"""Who may use the page, and what a browser may do with it.

The secret travels in every address, and not in a cookie, because a browser would send a cookie to
any other port of 127.0.0.1 too.
"""

import hmac

from flask import Request, Response

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self';"
    " img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refusal(request: Request, secret: str, port: int) -> Response | None:
    host = request.headers.get("Host")
    if host not in (f"127.0.0.1:{port}", f"localhost:{port}"):
        return _refuse("This page answers only at 127.0.0.1.")
    if not hmac.compare_digest(request.args.get("secret", "").encode(), secret.encode()):
        return _refuse("Open the address that `sift review` printed. It is new at each start.")
    if request.method not in ("GET", "HEAD") and not _is_from(f"http://{host}", request):
        return _refuse("A change must come from the review page itself.")
    return None


def protect(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _is_from(origin: str, request: Request) -> bool:
    """A page that sends no Referer names no origin either, but the browser then vouches for it."""
    if (sent := request.headers.get("Origin")) == "null":
        return request.headers.get("Sec-Fetch-Site") == "same-origin"
    return sent == origin


def _refuse(why: str) -> Response:
    return Response(why, 403, mimetype="text/plain")
