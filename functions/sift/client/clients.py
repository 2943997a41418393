"""`Client` and `AsyncClient`: sift's functions, with settings or a server of their own."""

import functools
import inspect
import threading
import time
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar, cast

from sift.client import functions
from sift.errors import ConfigError, SiftError
from sift.transport.deadline import Deadline
from sift.transport.forking import PerProcess

if TYPE_CHECKING:
    from sift.client.local import Local
    from sift.client.remote import Remote

P = ParamSpec("P")
T = TypeVar("T")

_DEFAULT_TIMEOUT = 30  # API Gateway gives up at 29 seconds
_THREADS = 64


class _Base:
    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float | None = None,
        **settings: Any,
    ) -> None:
        if url is not None and settings:
            raise ConfigError(f"{min(settings)} is the server's to set. Leave it out, or the url.")
        if url is None and api_key is not None:
            raise ConfigError("api_key needs a url. A provider's key is a setting: brave_api_key.")
        if not (timeout is None or (isinstance(timeout, int | float) and 0 < timeout <= 3600)):
            raise ConfigError("timeout must be a number of seconds, above 0 and at most 3600.")
        self._timeout = timeout or (3600 if url is None else _DEFAULT_TIMEOUT)
        self._backend = PerProcess(lambda: _connect(url, api_key, settings))
        self._closed = False
        # A loop's own few threads also look up its names, so slow searches must not fill them.
        self._threads = PerProcess(lambda: ThreadPoolExecutor(_THREADS, "sift"))
        if isinstance(self, Client):
            self._backend.get()  # a bad setting is refused now

    def _close(self) -> None:
        self._closed = True
        if backend := self._backend.take():
            backend.close()

    def _deadline(self) -> Deadline:
        if self._closed:
            raise SiftError("This client is closed.", "closed", 400)
        return Deadline(time.monotonic() + self._timeout, threading.Event())

    def _call(self, operation: str, fields: Mapping[str, Any], deadline: Deadline) -> Any:
        return self._backend.get().call(operation, fields, deadline)


def _connect(url: str | None, api_key: str | None, settings: dict[str, Any]) -> "Local | Remote":
    if url is not None:
        from sift.client.remote import Remote

        return Remote(url, api_key)
    from sift.client.local import Local

    return Local(settings)


def _fields(function: Callable[P, Any], *args: P.args, **kwargs: P.kwargs) -> dict[str, Any]:
    """The request: the arguments that were given, by name."""
    given = inspect.signature(function).bind(*args, **kwargs).arguments
    return {name: value for name, value in given.items() if value is not None}


def _looking_like(function: Callable[..., Any], method: T) -> T:
    """Gives a method the function's name, docstring and signature, from which tools are made."""
    signature = inspect.signature(function)
    itself = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    wrapper: Any = functools.wraps(function)(cast(Any, method))
    wrapper.__signature__ = signature.replace(parameters=[itself, *signature.parameters.values()])
    return method


def _blocking(function: Callable[P, T]) -> Callable[Concatenate["Client", P], T]:
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        fields = _fields(function, *args, **kwargs)
        return cast(T, self._call(function.__name__, fields, self._deadline()))

    return _looking_like(function, method)


def _awaitable(
    function: Callable[P, T],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    async def method(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        fields, deadline = _fields(function, *args, **kwargs), self._deadline()
        try:
            reply = await self._in_thread(lambda: self._call(function.__name__, fields, deadline))
            return cast(T, reply)
        finally:
            assert deadline.cancel
            deadline.cancel.set()  # if the task was cancelled, the work stops too

    return _looking_like(function, method)


class Client(_Base):
    """Calls the sift server at `url`, or with no `url` runs in this process.

    `settings` stand in for sift's variables, as in `engines="tavily"`. `timeout` is the most
    seconds that a call may take. Every failure is a `SiftError`.
    """

    search = _blocking(functions.search)
    classify = _blocking(functions.classify)
    read = _blocking(functions.read)
    verify = _blocking(functions.verify)

    close = _Base._close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(_Base):
    """`Client` for asyncio. All of its work is done on threads, even loading the settings."""

    search = _awaitable(functions.search)
    classify = _awaitable(functions.classify)
    read = _awaitable(functions.read)
    verify = _awaitable(functions.verify)

    async def close(self) -> None:
        await self._in_thread(self._close)
        if threads := self._threads.take():
            threads.shutdown(wait=False)

    async def __aenter__(self) -> Self:
        await self._in_thread(self._backend.get)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _in_thread(self, work: Callable[[], T]) -> T:
        import asyncio  # slow to import, and already there for whoever awaits this

        return await asyncio.wrap_future(self._threads.get().submit(work))
