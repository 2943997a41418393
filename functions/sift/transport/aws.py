"""AWS clients with short timeouts and no hidden retries, whose errors are sift's own.

botocore signs each request and parses the reply. `Http` carries it, because botocore's timeouts
start again with each byte, and it keeps an idle connection for ever, even through a frozen Lambda.
"""

import functools
import io
import os
import ssl
from typing import Any

from botocore import exceptions
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.session import Session
from urllib3 import HTTPResponse

from sift.errors import ConfigError, Fault, InvalidReply, Timeout
from sift.text.plain import one_line
from sift.transport.certificates import trust
from sift.transport.deadline import Deadline
from sift.transport.forking import PerProcess
from sift.transport.http import Http
from sift.transport.proxies import proxy_for

_MAX_REPLY_BYTES = 32_000_000  # DynamoDB's largest is 16 MB, before it is written as JSON
_TIMEOUTS = (exceptions.ReadTimeoutError, exceptions.ConnectTimeoutError)


@functools.lru_cache(maxsize=1)
def _sessions(_environment: tuple[tuple[str, str], ...]) -> PerProcess[Any]:
    """One session serves every client, since each new one parses botocore's data again."""
    return PerProcess(_new_session)


def _new_session() -> Any:
    session = Session()
    # botocore reads only AWS_DEFAULT_REGION, and the client that renews a login needs one too.
    if region := os.environ.get("AWS_REGION"):
        session.set_config_variable("region", region)
    return session


def _session() -> Any:
    return _sessions(tuple(item for item in os.environ.items() if item[0].startswith("AWS_"))).get()


def _trust() -> ssl.SSLContext:
    """The certificates that botocore itself would use."""
    if path := _session().get_config_variable("ca_bundle"):
        return trust(path, "AWS_CA_BUNDLE (or the profile's ca_bundle)")
    return trust(os.environ.get("REQUESTS_CA_BUNDLE"), "REQUESTS_CA_BUNDLE")


class AwsService:
    """`timeout` bounds the whole of each attempt."""

    def __init__(self, name: str, timeout: float = 30, attempts: int = 1) -> None:
        self._client = PerProcess(functools.partial(_client, name, timeout, attempts))
        self._client.get()

    def call(self, operation: str, **parameters: Any) -> dict[str, Any]:
        method = getattr(self._client.get(), operation)
        try:
            reply: dict[str, Any] = method(**parameters)
            if "Body" in reply:  # S3's is a stream, whose checksum is tested as it is read
                reply["Body"] = reply["Body"].read()
        except (Fault, ConfigError):
            raise
        except _TIMEOUTS as error:
            raise Timeout from error
        except exceptions.ClientError as error:
            raise _refusal(error.response) from error
        except (exceptions.ConnectionError, exceptions.HTTPClientError) as error:
            raise Fault("no connection", detail=type(error).__name__, retry_after=0) from error
        except (exceptions.FlexibleChecksumError, exceptions.IncompleteReadError) as error:
            raise InvalidReply(type(error).__name__) from error
        except exceptions.BotoCoreError as error:
            detail = one_line(str(error), 300)
            raise Fault(type(error).__name__, detail=detail, misconfigured=True) from error
        except Exception as error:
            # botocore's parsers raise whatever they trip on when a 200 has the wrong shape.
            raise InvalidReply(type(error).__name__) from error
        return reply


def _client(name: str, timeout: float, attempts: int) -> Any:
    config = Config(
        connect_timeout=timeout,
        read_timeout=timeout,
        retries={"mode": "standard", "total_max_attempts": attempts},
    )
    try:
        client = _session().create_client(name, config=config)
    except (exceptions.BotoCoreError, ValueError) as error:
        raise ConfigError(
            f"AWS is not set up for {name}: {error} Check AWS_REGION and AWS_PROFILE."
        ) from error
    # AWS's own tools ignore ALL_PROXY.
    http = Http(_trust, functools.partial(proxy_for, use_all_proxy=False), _MAX_REPLY_BYTES)
    client.meta.events.register("before-send", functools.partial(_send, http, timeout))
    return client


def _send(http: Http, timeout: float, request: Any, **_: Any) -> Any:
    # Uncompressed, because botocore checks DynamoDB's checksum against the bytes that it is given.
    headers = {"Accept-Encoding": "identity", **request.headers}
    body = request.body.read() if hasattr(request.body, "read") else request.body  # S3's is a file
    deadline = Deadline.after(timeout)
    try:
        reply = http.fetch(request.method, request.url, deadline, headers=headers, content=body)
    # botocore makes another attempt only after one of its own exceptions.
    except Timeout as fault:
        raise exceptions.ReadTimeoutError(endpoint_url=request.url) from fault
    except Fault as fault:
        if fault.retry_after is None:
            raise
        raise exceptions.ConnectionError(error=fault.detail) from fault
    raw = HTTPResponse(io.BytesIO(reply.body), preload_content=False)
    return AWSResponse(request.url, reply.status, reply.headers, raw)


def _refusal(response: dict[str, Any]) -> Fault:
    status = response.get("ResponseMetadata", {}).get("HTTPStatusCode", 500)
    code, message = (str(response.get("Error", {}).get(part)) for part in ("Code", "Message"))
    if status == 408:
        return Timeout()
    # DynamoDB and Firehose throttle with a 400.
    transient = status == 429 or status >= 500 or "Throttl" in code or "Exceeded" in code
    return Fault(
        f"HTTP {status}",
        detail=one_line(f"{code}: {message}", 300),
        retry_after=0.05 if transient else None,
        misconfigured=not transient and status in (400, 401, 403, 404),
    )
