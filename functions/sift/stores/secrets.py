"""Provider keys, from the environment or from one Secrets Manager secret."""

import json
import logging
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sift.errors import ConfigError, Fault, InvalidReply
from sift.models.keys import Keys
from sift.stores.refreshing import Refreshing
from sift.transport.deadline import Deadline

if TYPE_CHECKING:
    from sift.transport.aws import AwsService

CACHE_SECONDS = 300
_HOW_TO_SET = "The operator must fill in {name} in the stack's secret."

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
        self._stored = Refreshing("The secret", self._fetch, CACHE_SECONDS)
        self.expire = self._stored.expire  # for when the operator may be mending a key

    def read(self, deadline: Deadline) -> Keys:
        try:
            keys = self._stored.start(deadline)()
        except Fault as fault:
            return Keys(problem=f"The secret could not be read: {fault}.")
        # A new stack's secret is about to be filled, and until then nothing is checked for safety.
        if not _is_filled(keys):
            self.expire()
        return keys

    def _fetch(self, known: Keys | None) -> Keys:
        secret = self._secrets.call("get_secret_value", SecretId=self._secret_id)
        if "SecretString" not in secret:
            raise InvalidReply("no SecretString")
        try:
            keys = _keys(json.loads(secret["SecretString"]), self._names)
            return Keys(keys.values, how_to_set=_HOW_TO_SET)
        except ConfigError as error:
            problem = str(error)
        except (ValueError, AttributeError, TypeError):
            names = ", ".join(self._names)
            problem = f"The stack's secret must be filled with a JSON object of {names}."
        log.error("%s", problem)
        return known if known and _is_filled(known) else Keys(problem=problem)


KeySource = EnvironmentKeys | SecretKeys
