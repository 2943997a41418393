"""What can go wrong: errors that end a request, and faults that a request may survive."""

import contextlib
from collections.abc import Iterator


class SiftError(Exception):
    """A request that cannot be answered. `code` and `status` are those of the HTTP API.

    `retry_after` is the number of seconds after which another try may work, where that is known.
    """

    def __init__(
        self, message: str, code: str = "failed", status: int = 502, retry_after: int | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.status = status
        self.retry_after = retry_after
        self.headers = {"Retry-After": str(retry_after)} if retry_after else {}

    def body(self) -> dict[str, dict[str, str]]:
        return {"error": {"code": self.code, "message": str(self)}}


class InputError(SiftError):
    def __init__(self, message: str, code: str = "invalid_request", status: int = 422) -> None:
        super().__init__(message, code, status)


class ConfigError(SiftError):
    def __init__(self, message: str, code: str = "not_configured") -> None:
        super().__init__(message, code, 503)


class Fault(Exception):
    """One call to a dependency failed.

    The message is in sift's own words, so callers may see it. `detail` is the dependency's, for
    the operator alone. `retry_after` is set when another try may work, and `misconfigured` when
    no call will until the operator acts.
    """

    def __init__(
        self,
        message: str,
        *,
        detail: str = "",
        retry_after: float | None = None,
        misconfigured: bool = False,
    ) -> None:
        super().__init__(message)
        self.detail = detail
        self.retry_after = retry_after
        self.misconfigured = misconfigured

    def explain(self) -> str:
        return f"{self} ({self.detail})" if self.detail else str(self)


class Timeout(Fault):
    def __init__(self) -> None:
        super().__init__("timeout")


class InvalidReply(Fault):
    def __init__(self, detail: str = "") -> None:
        super().__init__("invalid reply", detail=detail)


@contextlib.contextmanager
def needs_extra(name: str) -> Iterator[None]:
    """Wraps the import of a library that only an extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ConfigError(
            f"This needs sift's `{name}` extra. In the checkout, run: pip install -e '.[{name}]'"
        ) from error
