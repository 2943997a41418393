"""`sift review`."""

import contextlib
import logging
import secrets
import threading
import webbrowser
from typing import Annotated

from typer import Option

from sift.cli.output import Stack, console, say
from sift.cli.serve import listen
from sift.errors import SiftError, needs_extra
from sift.manage.reports.catalog import first_day


def review(
    port: Annotated[
        int, Option(min=0, max=65535, help="The port to listen on. By default, any free one.")
    ] = 0,
    stack: Stack = None,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
) -> None:
    """See what the agents were given, and correct it. Needs the `report` extra."""
    with needs_extra("report"):
        from werkzeug.serving import make_server

        from sift.web.review.app import review_app
        from sift.web.review.desk import Desk
    logging.getLogger("werkzeug").disabled = True  # it would log each address, with the secret
    desk, secret = Desk(stack), secrets.token_urlsafe(32)
    with (
        listen("127.0.0.1", port, "another --port") as listener,
        contextlib.suppress(KeyboardInterrupt),
    ):
        port = listener.getsockname()[1]
        if not stack:
            say("Reading the log...", "dim", stderr=True)
            with contextlib.suppress(SiftError, OSError):  # the page shows the error
                desk.log.ask([], first_day(1))
        app = review_app(desk, secret, port)
        server = make_server("127.0.0.1", port, app, threaded=True, fd=listener.fileno())
        say(
            "Anyone with this address can change your overrides. Press Ctrl-C to stop.", stderr=True
        )
        console().print(address := f"http://127.0.0.1:{port}/?secret={secret}")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
