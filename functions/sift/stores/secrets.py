"""Provider keys, from the environment or from one Secrets Manager secret."""

import json
import logging
import re
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sift.errors import ConfigError, Fault, InvalidReply
from sift.models.keys import Keys
from sift.transport.deadline import Deadline, Workers, retry_once

if TYPE_CHECKING:
    from sift.transport.aws import AwsService

CACHE_SECONDS = 300

log = logging.getLogger(__name__)


def _keys(values: Mapping[str, Any], names: Sequence[str]) -> Keys:
    keys = {name: str(values.get(name) or "").strip() for name in names}
    for name, key in keys.items():
        if not re.fullmatch(r"[!-~]*", key):
            raise ConfigError(f"{name} holds a space or a character that no key has.")
    return Keys(keys)


def _is_filled(keys: Keys) -> bool:
    return any(keys.values.values())


class EnvironmentKeys:
    def __init__(self, variables: Mapping[str, str], names: Sequence[str]) -> None:
        self._keys = _keys(variables, names)

    def read(self, deadline: Deadline) -> Keys:
        return self._keys

    def expire(self) -> None:
        """A process's environment does not change."""


class SecretKeys:
    def __init__(self, secrets: "AwsService", secret_id: str, names: Sequence[str]) -> None:
        self._secrets = secrets
        self._secret_id = secret_id
        self._names = names
        self._workers = Workers()
        self._keys: Keys | None = None
        self._fresh_until = 0.0

    def read(self, deadline: Deadline) -> Keys:
        if self._keys and time.time() < self._fresh_until:
            return self._keys
        task = self._workers.start(lambda: retry_once(self._fetch, deadline), deadline)
        try:
            self._keys = task.result()
        except Fault as fault:
            log.error("The secret could not be read: %s", fault.explain())
            return self._keys or Keys(problem=f"The secret could not be read: {fault}.")
        except ConfigError as error:
            log.error("%s", error)
            return self._keys if self._keys and _is_filled(self._keys) else Keys(problem=str(error))
        # A new stack's secret is about to be filled, and until then nothing is checked for safety.
        if _is_filled(self._keys):
            self._fresh_until = time.time() + CACHE_SECONDS
        return self._keys

    def expire(self) -> None:
        """Looks again next time, since the operator may be mending a key."""
        self._fresh_until = 0.0

    def _fetch(self) -> Keys:
        secret = self._secrets.call("get_secret_value", SecretId=self._secret_id)
        if "SecretString" not in secret:
            raise InvalidReply("no SecretString")
        try:
            keys = _keys(json.loads(secret["SecretString"]), self._names)
        except (ValueError, AttributeError, TypeError):
            raise ConfigError(
                f"The stack's secret must be filled with a JSON object of {', '.join(self._names)}."
            ) from None
        return Keys(
            keys.values, how_to_set="The operator must fill in {name} in the stack's secret."
        )


KeySource = EnvironmentKeys | SecretKeys
