"""AWS clients with short timeouts and no hidden retries, whose errors are sift's own."""

import functools
import os
from typing import Any

import boto3
from botocore import exceptions
from botocore.config import Config

from sift.errors import ConfigError, Fault, InvalidReply, Timeout
from sift.parsing.text import one_line

_TIMEOUTS = (exceptions.ReadTimeoutError, exceptions.ConnectTimeoutError)


@functools.lru_cache(maxsize=1)
def _session(_environment: tuple[tuple[str, str], ...]) -> Any:
    """One session serves every client, since each new one parses botocore's data again."""
    return boto3.Session(region_name=os.environ.get("AWS_REGION") or None)


class AwsService:
    def __init__(self, name: str, timeout: float = 30, attempts: int = 1) -> None:
        config = Config(
            connect_timeout=timeout,
            read_timeout=timeout,
            max_pool_connections=64,
            retries={"mode": "standard", "total_max_attempts": attempts},
        )
        environment = tuple(item for item in os.environ.items() if item[0].startswith("AWS_"))
        try:
            self._client = _session(environment).client(name, config=config)
        except (exceptions.BotoCoreError, ValueError) as error:
            raise ConfigError(
                f"AWS is not set up for {name}: {error} Check AWS_REGION and AWS_PROFILE."
            ) from error

    def call(self, operation: str, **parameters: Any) -> dict[str, Any]:
        method = getattr(self._client, operation)
        try:
            reply: dict[str, Any] = method(**parameters)
        except _TIMEOUTS as error:
            raise Timeout from error
        except exceptions.ClientError as error:
            raise _refusal(error.response) from error
        except (exceptions.ConnectionError, exceptions.HTTPClientError) as error:
            raise Fault("no connection", detail=type(error).__name__, retry_after=0) from error
        except exceptions.BotoCoreError as error:
            detail = one_line(str(error), 300)
            raise Fault(type(error).__name__, detail=detail, misconfigured=True) from error
        except Exception as error:
            # botocore's parsers raise whatever they trip on when a 200 has the wrong shape.
            raise InvalidReply(type(error).__name__) from error
        return reply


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
