"""A client's calls, answered by a pipeline in this process."""

import contextlib
import json
import os
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from sift.client.arguments import encode
from sift.errors import ConfigError, InputError
from sift.operations.table import OPERATIONS
from sift.pipeline.pipeline import Pipeline
from sift.pipeline.timetable import Call
from sift.settings import VARIABLE_NAMES, environment, load_settings
from sift.transport.deadline import Deadline
from sift.transport.http import Http
from sift.types import AuditReply
from sift.wiring import build_pipeline, current_pipeline

_VARIABLES = {name.removeprefix("SIFT_").lower(): name for name in VARIABLE_NAMES}


def run(pipeline: Pipeline, name: str, fields: Mapping[str, Any], call: Call | None = None) -> Any:
    # Nothing is sent, so what JSON cannot hold does no harm in a field that is never read.
    with contextlib.suppress(InputError):
        fields = json.loads(encode(fields))
    operation = OPERATIONS[name]
    return operation.render(pipeline.run(operation.request.parse(fields), call))


def audit_file(path: str | os.PathLike[str], **options: Any) -> AuditReply:
    from sift.inputs.files import UserFile
    from sift.operations.audit.run import Options, audit

    try:
        file = UserFile.read(Path(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    return audit(
        [file], Options(**options), current_pipeline(), load_settings(environment())
    ).body()


class Local:
    def __init__(self, settings: Mapping[str, Any]) -> None:
        given = {_variable(name): _text(name, value) for name, value in settings.items()}
        variables = {name: value for name, value in (environment() | given).items() if value}
        self._http = Http()
        self._pipeline = build_pipeline(variables, self._http)

    def call(self, operation: str, fields: Mapping[str, Any], deadline: Deadline) -> Any:
        call = Call(seconds_allowed=deadline.remaining, cancel=deadline.cancel)
        return run(self._pipeline, operation, fields, call)

    def close(self) -> None:
        self._http.close()


def _variable(setting: str) -> str:
    if variable := _VARIABLES.get(name := setting.lower().removeprefix("sift_")):
        return variable
    guess = "".join(f" Did you mean {n}?" for n in get_close_matches(name, _VARIABLES, n=1))
    raise ConfigError(f"sift has no setting called {setting}.{guess}")


def _text(setting: str, value: Any) -> str:
    """The value as it would be typed into the variable."""
    match value:
        case None:
            return ""
        case bool():
            return "on" if value else "off"
        case list() | tuple():
            return ",".join(map(str, value))
        case dict() if _variable(setting) == "SIFT_PRICES":
            return ",".join(f"{name}={price}" for name, price in value.items())
        case dict():
            return json.dumps(value, default=str)
    return str(value).strip()
